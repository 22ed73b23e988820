#include "tracking/acquisition/recent_motion.h"

#include <algorithm>

#include "tracking/acquisition/delay_range.h"

namespace driftless {

RecentMotion::RecentMotion(SuitRecording skeleton, const PoseHistory& history, VideoTime earliest)
    : suit(std::move(skeleton)),
      start(std::clamp(earliest, history.poses().front()->time, history.poses().back()->time)) {
  constexpr double kStepS = 0.0125;
  for (const SharedPose& pose : history.poses()) {
    if (pose->begins_epoch) start = std::max(start, pose->time);
  }
  const int frames = 1 + static_cast<int>(ToSeconds(history.poses().back()->time - start) / kStepS);
  suit.clip = Clip::OfFrames(suit.clip.skeleton(), kStepS, frames);
  Pose pose;
  for (int frame = 0; frame < frames; ++frame) {
    history.PoseAt(TimeOffset{start}.ToVideo(suit.clip.TimeOf(frame)), pose);
    suit.clip.SetPose(frame, pose);
  }
}

bool IsMoving(const Humanoid& humanoid, const PoseHistory& history, VideoTime now) {
  // Some bone must turn by this much in this long.
  constexpr double kTellingTurnRad = 0.15;
  constexpr Duration kTellingTime = std::chrono::milliseconds(300);
  if (history.poses().empty() || history.poses().back()->time < now - kMostDelay) return false;
  const ReportedPose& newest = *history.poses().back();
  const ReportedPose& earlier = *history.poses()[history.FirstAfter(newest.time - kTellingTime)];
  return std::ranges::any_of(humanoid.joints, [&](int joint) {
    return joint != Humanoid::kAbsent &&
           newest.pose[joint].rotation.angularDistance(earlier.pose[joint].rotation) > kTellingTurnRad;
  });
}

}  // namespace driftless
