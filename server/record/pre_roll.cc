#include "server/record/pre_roll.h"

#include <algorithm>
#include <utility>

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
  if (packet != nullptr && packet->is_keyframe) videos_[packet->camera].keyframes.push_back(packet->time);
  if (packet != nullptr && videos_[packet->camera].keyframes.empty()) return;
  Lane& lane = packet != nullptr ? videos_[packet->camera] : poses_;
  lane.bytes += entry->bytes();
  lane.entries.push_back(std::move(entry));
  Trim(now);
}

// A keyframe, and what depends on it.
void PreRoll::Video::DropFirstGroup() {
  keyframes.pop_front();
  do {
    PopFront();
  } while (!entries.empty() && !entries.front()->packet()->is_keyframe);
}

bool PreRoll::Video::IsFirstGroupNeedless(VideoTime wanted) const {
  const bool has_camera_gone = entries.back()->time() < wanted - std::chrono::seconds(1);
  return has_camera_gone || (keyframes.size() > 1 && keyframes[1] <= wanted) || keyframes[0] < wanted - kLongestRunUp;
}

VideoTime PreRoll::Trim(VideoTime now) {
  const VideoTime wanted = now - span_;
  const std::size_t for_poses = most_bytes_ / 4;
  const std::size_t cameras = std::ranges::count_if(videos_, [](const Video& it) { return it.bytes > 0; });
  VideoTime start = wanted;
  for (Video& video : videos_) {
    while (!video.keyframes.empty() &&
           (video.IsFirstGroupNeedless(wanted) || video.bytes * cameras > most_bytes_ - for_poses))
      video.DropFirstGroup();
    if (!video.keyframes.empty()) start = std::min(start, video.keyframes[0]);
  }
  while (!poses_.entries.empty() && (poses_.entries.front()->time() < start || poses_.bytes > for_poses))
    poses_.PopFront();
  return start;
}

std::vector<SharedEntry> PreRoll::entries() const {
  std::vector<SharedEntry> merged(poses_.entries.begin(), poses_.entries.end());
  for (const Video& video : videos_) {
    const std::vector<SharedEntry> others = std::exchange(merged, {});
    auto other = others.begin();  // No lane is sorted, as std::merge would need.
    for (const SharedEntry& packet : video.entries) {
      for (; other != others.end() && (*other)->time() < packet->time(); ++other) merged.push_back(*other);
      merged.push_back(packet);
    }
    merged.insert(merged.end(), other, others.end());
  }
  return merged;
}

}  // namespace driftless
