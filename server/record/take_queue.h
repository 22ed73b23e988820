#pragma once

#include <deque>
#include <mutex>

#include "server/record/entry.h"
#include "server/record/recording_status.h"

namespace driftless {

long& CountOf(const Entry& entry, RecordCounts& counts);

// Hands a take's entries to its writer, and never waits. As it fills it refuses video, then the live poses, which can
// be solved again, and last the suits' samples. Video begins, and resumes, at a keyframe.
class TakeQueue {
 public:
  // Entries from before `zero` are not part of the take.
  TakeQueue(VideoTime zero, std::size_t most_bytes) : zero_(zero), most_bytes_(most_bytes) {}

  void Push(SharedEntry entry);
  void CountLostFrames(long frames);

  // Null if there is none.
  SharedEntry Pop();
  std::size_t size() const;
  RecordCounts dropped() const;

 private:
  const VideoTime zero_;
  const std::size_t most_bytes_;
  mutable std::mutex mutex_;
  std::deque<SharedEntry> entries_;
  std::size_t bytes_ = 0;
  std::array<bool, kMostCameras> has_video_{}, is_unbroken_{};  // Since a keyframe.
  RecordCounts dropped_;
};

}  // namespace driftless
