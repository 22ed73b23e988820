#pragma once

#include <array>
#include <vector>

#include "motion/rig/rig.h"

namespace driftless {

// The joints between and beyond the roles, which vendors count and name differently. What is absent is -1.
struct BodyChains {
  // Metacarpal, the three phalanges and the tip. A thumb has two phalanges, so its tip comes fourth.
  using Finger = std::array<int, 5>;

  struct Side {
    std::vector<int> collar;        // From the chest outwards.
    std::array<Finger, 5> fingers;  // From the thumb.
    int toe_tip = -1;
    int eye = -1;
  };

  std::vector<int> spine;     // From above the hips to the joint that carries the shoulders.
  std::vector<int> neck;      // From there to below the head.
  std::array<Side, 2> sides;  // Left and right.
  int jaw = -1;
};

// Of a skeleton in a T-pose, with every required role.
BodyChains FindBodyChains(const Skeleton& skeleton, const Humanoid& humanoid);

// Jointed ones, unlike the stub that ends the hand of many a BVH.
bool HasFingers(const Rig& rig);

}  // namespace driftless
