#include "server/live/pose_smoother.h"

#include "motion/gaussian.h"

namespace driftless {

void PoseSmoother::Add(PlacedPose pose) {
  if (sigma_s_ > 0 && pose.actor.status.state != TrackingState::kSearching)
    path_.push_back({pose.timing.time, pose.centre});
  waiting_.push_back(std::move(pose));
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
  for (const Point& point : path_) {
    const double distance_s = ToSeconds(point.time - pose.timing.time);
    line.Add(distance_s, GaussianWeight(distance_s, sigma_s_), point.centre);
  }
  pose.actor.pose[0].translation += line.Smoothed() - pose.centre;
  return pose;
}

}  // namespace driftless
