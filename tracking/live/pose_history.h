#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "tracking/body/reported_pose.h"

namespace driftless {

using SharedPose = std::shared_ptr<const ReportedPose>;

// Live, poses and frames are both timed on the server's clock.
inline constexpr TimeOffset kSameClock{};

// A live suit's recent poses, at whatever times they came.
class PoseHistory {
 public:
  // Times must increase.
  void Add(SharedPose pose);
  void ForgetBefore(VideoTime time);

  const std::deque<SharedPose>& poses() const { return poses_; }
  // The index of the first pose that is later.
  std::size_t FirstAfter(VideoTime time) const;
  // Whether there are poses on both sides, with no long gap between them.
  bool Covers(VideoTime time) const;
  // Needs a pose. Holds the first and the last, and the one before a new epoch.
  void PoseAt(VideoTime time, Pose& pose) const;

  // The poses around a time that is covered, to outlast the history. Those that are still to come are added to it.
  PoseLookup Keep(VideoTime time);

 private:
  struct Excerpt {
    std::shared_ptr<PoseHistory> history;
    VideoTime end;
  };

  // Returns whether the excerpt wants more.
  static bool Extend(const Excerpt& excerpt, const SharedPose& pose);

  std::deque<SharedPose> poses_;
  std::vector<Excerpt> growing_;
};

}  // namespace driftless
