#include "server/record/take_queue.h"

namespace driftless {

long& CountOf(const Entry& entry, RecordCounts& counts) {
  if (entry.packet() != nullptr) return counts.frames;
  return std::holds_alternative<SuitRecord>(entry.record) ? counts.suit_samples : counts.live_poses;
}

void TakeQueue::Push(SharedEntry entry) {
  if (entry->time() < zero_) return;
  const VideoPacket* packet = entry->packet();
  const std::size_t bytes = entry->bytes();
  const std::size_t pose_sixteenths = std::holds_alternative<SuitRecord>(entry->record) ? 16 : 13;
  const std::size_t room = most_bytes_ / 16 * (packet != nullptr ? 12 : pose_sixteenths);
  const std::lock_guard lock(mutex_);
  bool is_taken = bytes_ + bytes <= room;
  if (packet != nullptr) {
    has_video_[packet->camera] |= packet->is_keyframe;
    if (!has_video_[packet->camera]) return;
    is_taken &= packet->is_keyframe || is_unbroken_[packet->camera];
    is_unbroken_[packet->camera] = is_taken;
  }
  if (!is_taken) {
    ++CountOf(*entry, dropped_);
    return;
  }
  bytes_ += bytes;
  entries_.push_back(std::move(entry));
}

void TakeQueue::CountLostFrames(long frames) {
  const std::lock_guard lock(mutex_);
  dropped_.frames += frames;
}

SharedEntry TakeQueue::Pop() {
  const std::lock_guard lock(mutex_);
  if (entries_.empty()) return nullptr;
  SharedEntry oldest = std::move(entries_.front());
  entries_.pop_front();
  bytes_ -= oldest->bytes();
  return oldest;
}

std::size_t TakeQueue::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

RecordCounts TakeQueue::dropped() const {
  const std::lock_guard lock(mutex_);
  return dropped_;
}

}  // namespace driftless
