#pragma once

#include <mutex>

#include "tracking/body/pose_history.h"
#include "tracking/pose_placer.h"

namespace driftless {

// All that one actor's two threads share. The fast side never waits: if the other is here, it comes back with its next
// pose.
class Handover {
 public:
  // Of a slow side that takes none, the oldest are dropped.
  static constexpr std::size_t kMostPoses = 2000;

  Handover() {
    poses_.reserve(kMostPoses);
    spares_.reserve(kMostSpares);
  }

  // The fast side. Moves `poses` across, and a placing that it no longer needs. Returns the newest placing, once.
  std::unique_ptr<Placing> Trade(std::vector<SharedPose>& poses, std::unique_ptr<Placing>& spent) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return nullptr;
    poses_.insert(poses_.end(), poses.begin(), poses.end());
    poses.clear();
    // In large steps, so that the rest is seldom moved.
    if (poses_.size() > kMostPoses) poses_.erase(poses_.begin(), poses_.end() - kMostPoses * 3 / 4);
    KeepAsSpare(spent);
    return std::move(placing_);
  }

  // The slow side. It replaces `poses`, whose memory the next ones get.
  void TakePoses(std::vector<SharedPose>& poses) {
    poses.clear();
    poses.reserve(kMostPoses);
    const std::lock_guard lock(mutex_);
    poses.swap(poses_);
  }
  // One to fill again, or null.
  std::unique_ptr<Placing> TakeSpare() {
    const std::lock_guard lock(mutex_);
    if (spares_.empty()) return nullptr;
    std::unique_ptr<Placing> spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }
  void Give(std::unique_ptr<Placing> placing) {
    const std::lock_guard lock(mutex_);
    placing_.swap(placing);
    KeepAsSpare(placing);
  }

 private:
  static constexpr std::size_t kMostSpares = 4;

  void KeepAsSpare(std::unique_ptr<Placing>& placing) {
    if (placing && spares_.size() < kMostSpares) spares_.push_back(std::move(placing));
  }

  std::mutex mutex_;
  std::vector<SharedPose> poses_;
  std::unique_ptr<Placing> placing_;
  std::vector<std::unique_ptr<Placing>> spares_;
};

}  // namespace driftless
