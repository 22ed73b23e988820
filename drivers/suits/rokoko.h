#pragma once

// What the decoder and the encoder of Rokoko Studio's JSON v3 share.

#include <array>
#include <map>

#include "drivers/suits/layout.h"
#include "drivers/suits/protocol.h"

namespace driftless::rokoko {

inline constexpr int kVersion = 3;
inline constexpr double kFullWeight = 100;  // Of a blend shape.

struct Layout {
  Skeleton skeleton;  // Its names are the stream's keys. The stream's tips of fingers and toes are end sites here.
  std::vector<Eigen::Quaterniond> rest;  // What the stream sends for each joint in a T-pose.
  std::array<int, 2> hands;              // Left and right. A glove's joints follow its hand.
};
inline constexpr int kGloveJoints = 15;

const Layout& LayoutWith(bool has_left_glove, bool has_right_glove);

// The scene's props are nobody's. Each goes to the actor with the nearest hand, and stays theirs until it has left
// their hands for another's.
class PropOwners {
 public:
  // Of one message.
  void Give(std::vector<Prop> props, std::span<ActorPose> actors);

 private:
  std::map<std::string, int> owners_;  // The actors' ids, by the props' names.
};

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options);

}  // namespace driftless::rokoko
