#pragma once

#include <vector>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

// What a performance with Y up shows of how its joints are turned at rest. Directions are in a joint's own axes.
class UsualPose {
 public:
  // The clip must outlive this, and have a frame from `first_frame` on.
  UsualPose(const Clip& clip, const Humanoid& humanoid, int first_frame);

  // The mean, mostly of the frames in which the body is straight. The trunk stands along +Y and faces +Z.
  Pose Mean() const;
  // How a joint is turned in the trunk's axes, by the same mean.
  Eigen::Quaterniond InTrunk(int joint) const;
  // The mean direction of the lower bone of a limb, as seen from the upper one.
  Eigen::Vector3d Bend(Role upper) const;
  // Where up is for a joint of this foot while that stands flat. The guess counts if it hardly ever does.
  Eigen::Vector3d UpWhenFlat(Role foot, int joint, const Eigen::Vector3d& guess) const;

 private:
  struct Sample {
    Pose pose, world, world_soon_after;
    Eigen::Quaterniond world_from_trunk, world_from_body;  // With Y from the hips to the head, and from the feet.
    double weight = 0;
  };

  double Flatness(const Sample& sample, Role foot) const;

  const Skeleton& skeleton_;
  Humanoid humanoid_;
  double soon_s_;
  std::vector<Sample> samples_;  // The straightest first.
};

}  // namespace driftless
