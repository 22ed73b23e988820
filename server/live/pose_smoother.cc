#include "server/live/pose_smoother.h"

#include <algorithm>

#include "motion/gaussian.h"

namespace driftless {

void PoseSmoother::Add(PlacedPose pose) {
  if (sigma_s_ > 0 && pose.actor.status.state != TrackingState::kSearching)
    path_.push_back({pose.timing.time, pose.centre});
  waiting_.push_back(std::move(pose));
}

void PoseSmoother::Revise(std::span<const PathPoint> path) {
  for (const auto& [time, centre] : path) {
    const auto pose =
        std::ranges::lower_bound(waiting_, time, {}, [](const PlacedPose& held) { return held.timing.time; });
    if (pose == waiting_.end() || pose->timing.time != time || pose->actor.status.state != TrackingState::kTracking)
      continue;
    pose->actor.pose[0].translation += centre - pose->centre;
    pose->centre = centre;
    if (sigma_s_ > 0) std::ranges::lower_bound(path_, time, {}, &PathPoint::time)->centre = centre;
  }
}

std::optional<PlacedPose> PoseSmoother::Take() {
  if (waiting_.empty() || waiting_.back().timing.time - waiting_.front().timing.time < look_ahead_) return std::nullopt;
  return TakeEarly();
}

std::optional<PlacedPose> PoseSmoother::TakeEarly() {
  if (waiting_.empty()) return std::nullopt;
  PlacedPose pose = std::move(waiting_.front());
  waiting_.pop_front();
  if (path_.empty() || pose.actor.status.state == TrackingState::kSearching) return pose;

  while (ToSeconds(pose.timing.time - path_.front().time) > kGaussianReach * sigma_s_) path_.pop_front();
  LocalLine line(pose.centre);
  for (const PathPoint& point : path_) {
    const double distance_s = ToSeconds(point.time - pose.timing.time);
    line.Add(distance_s, GaussianWeight(distance_s, sigma_s_), point.centre);
  }
  pose.actor.pose[0].translation += line.Smoothed() - pose.centre;
  return pose;
}

}  // namespace driftless
