#include "drivers/cameras/packet_queue.h"

#include <utility>

namespace driftless {

bool PacketQueue::Push(LivePacket live) {
  const std::lock_guard lock(mutex_);
  last_heard_ = live.queued_at = ServerClock::now();
  const bool is_full = waiting_.size() == kMostQueuedPackets || bytes_ >= kMostQueuedPacketBytes;
  wants_keyframe_ = is_full || (wants_keyframe_ && !live.frames_until_whole);
  if (is_full || is_closed_) {
    ++refused_;
    return false;
  }
  live.refused_before = std::exchange(refused_, 0);
  live.follows_loss |= live.refused_before > 0;
  bytes_ += live.packet->size;
  keyframes_ += int{live.frames_until_whole == 0};
  waiting_.push_back(std::move(live));
  changed_.notify_one();
  return true;
}

void PacketQueue::Refuse() {
  const std::lock_guard lock(mutex_);
  last_heard_ = ServerClock::now();
  wants_keyframe_ = true;
  ++refused_;
}

void PacketQueue::Close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_one();
}

std::optional<LivePacket> PacketQueue::Pop(Duration timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] { return !waiting_.empty() || is_closed_; });
  if (waiting_.empty()) return std::nullopt;
  LivePacket live = std::move(waiting_.front());
  waiting_.pop_front();
  bytes_ -= live.packet->size;
  keyframes_ -= int{live.frames_until_whole == 0};
  const Duration lag = ServerClock::now() - live.queued_at;
  const bool can_jump = keyframes_ > 0 && (is_skipping_ || lag > kLongestDecodingLag);
  const bool must_wait = !live.frames_until_whole && (is_skipping_ || lag > kLongestLagWithoutKeyframe);
  live.is_overdue = is_skipping_ = can_jump || must_wait;
  return live;
}

void PacketQueue::AskForKeyframe() {
  const std::lock_guard lock(mutex_);
  wants_keyframe_ |= keyframes_ == 0;
}

bool PacketQueue::wants_keyframe() const {
  const std::lock_guard lock(mutex_);
  return wants_keyframe_;
}

bool PacketQueue::is_closed() const {
  const std::lock_guard lock(mutex_);
  return is_closed_;
}

bool PacketQueue::has_ended() const {
  const std::lock_guard lock(mutex_);
  return is_closed_ && waiting_.empty();
}

ServerTime PacketQueue::last_heard() const {
  const std::lock_guard lock(mutex_);
  return last_heard_;
}

}  // namespace driftless
