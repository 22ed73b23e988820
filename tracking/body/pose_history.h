#pragma once

#include <deque>
#include <memory>

#include "tracking/body/reported_pose.h"

namespace driftless {

using SharedPose = std::shared_ptr<const ReportedPose>;

// A suit's recent poses, at whatever times they came.
class PoseHistory {
 public:
  // Times must increase.
  void Add(SharedPose pose) { poses_.push_back(std::move(pose)); }
  void ForgetBefore(VideoTime time);

  const std::deque<SharedPose>& poses() const { return poses_; }
  // The index of the first pose that is later.
  std::size_t FirstAfter(VideoTime time) const;
  // Whether there are poses on both sides, with no long gap between them.
  bool Covers(VideoTime time) const;
  // Needs a pose. Holds the first and the last, and the one before a new epoch.
  void PoseAt(VideoTime time, Pose& pose) const;

 private:
  std::deque<SharedPose> poses_;
};

}  // namespace driftless
