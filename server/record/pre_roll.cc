#include "server/record/pre_roll.h"

namespace driftless {

void PreRoll::Lane::PopFront() {
  bytes -= entries.front()->bytes();
  entries.pop_front();
}

void PreRoll::SetSpan(Duration span) {
  span_ = span;
  if (span == Duration::zero()) *this = PreRoll(span, most_bytes_);
}

void PreRoll::Add(SharedEntry entry, VideoTime now) {
  const VideoPacket* packet = entry->packet();
  if (packet != nullptr && packet->is_keyframe) keyframes_.push_back(packet->time);
  if (packet != nullptr && keyframes_.empty()) return;
  Lane& lane = packet != nullptr ? video_ : poses_;
  lane.bytes += entry->bytes();
  lane.entries.push_back(std::move(entry));
  Trim(now);
}

// A keyframe, and what depends on it.
void PreRoll::DropFirstGroup() {
  keyframes_.pop_front();
  do {
    video_.PopFront();
  } while (!video_.entries.empty() && !video_.entries.front()->packet()->is_keyframe);
}

VideoTime PreRoll::Trim(VideoTime now) {
  const VideoTime wanted = now - span_;
  const std::size_t for_poses = most_bytes_ / 4;
  const auto is_first_group_needless = [&] {
    const bool has_camera_gone = video_.entries.back()->time() < wanted - std::chrono::seconds(1);
    return has_camera_gone || (keyframes_.size() > 1 && keyframes_[1] <= wanted) ||
           keyframes_[0] < wanted - kLongestRunUp;
  };
  while (!keyframes_.empty() && (is_first_group_needless() || video_.bytes > most_bytes_ - for_poses)) DropFirstGroup();
  const VideoTime start = keyframes_.empty() ? wanted : std::min(wanted, keyframes_[0]);
  while (!poses_.entries.empty() && (poses_.entries.front()->time() < start || poses_.bytes > for_poses))
    poses_.PopFront();
  return start;
}

std::vector<SharedEntry> PreRoll::entries() const {
  std::vector<SharedEntry> merged;
  merged.reserve(video_.entries.size() + poses_.entries.size());
  auto pose = poses_.entries.begin();  // Neither lane is sorted, as std::merge would need.
  for (const SharedEntry& packet : video_.entries) {
    for (; pose != poses_.entries.end() && (*pose)->time() < packet->time(); ++pose) merged.push_back(*pose);
    merged.push_back(packet);
  }
  merged.insert(merged.end(), pose, poses_.entries.end());
  return merged;
}

}  // namespace driftless
