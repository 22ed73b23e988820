#pragma once

#include <mutex>

#include "tracking/fusion/pose_placer.h"
#include "tracking/live/pose_history.h"

namespace driftless {

struct PathPoint {
  VideoTime time;
  Eigen::Vector3d centre;  // Of mass, on the stage.
};

// All that the frames so far have shown of an actor, carried forward through the poses up to `time`.
struct Placing {
  std::shared_ptr<const Body> body;
  PosePlacer placer;
  VideoTime time;
  std::vector<PathPoint> revised;  // Where that puts the poses since the last frame.
};

// All that one actor's two threads share. The fast side never waits: if the other is here, it comes back with its next
// pose.
class Handover {
 public:
  // Of a slow side that takes none, the oldest are dropped.
  static constexpr std::size_t kMostPoses = 2000;

  // The fast side. Moves `poses` across, and returns the newest placing, once.
  std::unique_ptr<Placing> Trade(std::vector<SharedPose>& poses) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return nullptr;
    poses_.insert(poses_.end(), poses.begin(), poses.end());
    poses.clear();
    while (poses_.size() > kMostPoses) poses_.pop_front();
    return std::move(placing_);
  }

  // The slow side.
  std::deque<SharedPose> TakePoses() {
    std::deque<SharedPose> taken;
    const std::lock_guard lock(mutex_);
    taken.swap(poses_);
    return taken;
  }
  void Give(std::unique_ptr<Placing> placing) {
    const std::lock_guard lock(mutex_);
    placing_.swap(placing);
  }

 private:
  std::mutex mutex_;
  std::deque<SharedPose> poses_;
  std::unique_ptr<Placing> placing_;
};

}  // namespace driftless
