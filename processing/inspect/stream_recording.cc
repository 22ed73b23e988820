#include "processing/inspect/stream_recording.h"

#include <algorithm>

#include "motion/skeleton.h"

namespace driftless {
namespace {

// Other lengths do no harm, since every joint has position channels.
bool HaveSameJoints(const Rig& a, const Rig& b) {
  return std::ranges::equal(a.skeleton.joints, b.skeleton.joints, [](const Joint& one, const Joint& other) {
    return one.name == other.name && one.parent == other.parent;
  });
}

}  // namespace

std::optional<std::string> StreamRecording::Add(const ActorPose& actor, ServerTime arrival) {
  constexpr double kLongestStepS = 1;  // More is a pause, a wrap or a restart.
  if (has_ended_) return std::nullopt;
  if (rig_ == nullptr) rig_ = actor.rig;
  const bool is_full = (poses_.size() + 1) * actor.pose.size() > kMostJointPoses;
  has_ended_ = is_full || (actor.rig != rig_ && !HaveSameJoints(*actor.rig, *rig_));
  if (has_ended_) return is_full ? "it has reached its limit of length" : "the actor's skeleton has changed";

  const bool has_clock = actor.stamp.unit == SenderStamp::Unit::kSeconds;
  const double time_s = has_clock ? actor.stamp.value : ToSeconds(arrival.time_since_epoch());
  if (!poses_.empty() && std::abs(time_s - last_time_s_) <= kLongestStepS) {
    stepped_s_ += time_s - last_time_s_;
    ++steps_;
  }
  last_time_s_ = time_s;
  poses_.push_back(actor.pose);
  return std::nullopt;
}

Clip StreamRecording::ToClip() const {
  constexpr double kUsualFrameTimeS = 1.0 / 60, kLeastFrameTimeS = 0.001;
  constexpr std::size_t kChannels = 6;
  Skeleton skeleton = rig_->skeleton;
  MakeNamesWords(skeleton);
  const int joints = static_cast<int>(skeleton.joints.size());
  const double frame_time_s = stepped_s_ > 0 ? std::max(stepped_s_ / steps_, kLeastFrameTimeS) : kUsualFrameTimeS;
  Clip clip(std::move(skeleton), frame_time_s, std::vector<double>(poses_.size() * joints * kChannels));
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    for (int joint = 0; joint < joints; ++joint) clip.SetJoint(frame, joint, poses_[frame][joint]);
  }
  return clip;
}

}  // namespace driftless
