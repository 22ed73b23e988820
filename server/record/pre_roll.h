#pragma once

#include <deque>

#include "server/record/entry.h"

namespace driftless {

// The last seconds. They begin with the last keyframe at or before `span` ago, unless that is more than kLongestRunUp
// earlier still. Where the memory does not suffice, each video and the poses lose their oldest.
class PreRoll {
 public:
  static constexpr Duration kLongestRunUp = std::chrono::seconds(10);

  PreRoll(Duration span, std::size_t most_bytes) : span_(span), most_bytes_(most_bytes) {}

  Duration span() const { return span_; }
  void SetSpan(Duration span);  // Zero empties it.
  void Add(SharedEntry entry, VideoTime now);
  // Forgets what is too old by now, and returns when the rest begins.
  VideoTime Trim(VideoTime now);
  // Each video and the poses in the order in which they came, and merged by their times.
  std::vector<SharedEntry> entries() const;

 private:
  struct Lane {
    void PopFront();

    std::deque<SharedEntry> entries;
    std::size_t bytes = 0;
  };

  struct Video : Lane {
    void DropFirstGroup();
    bool IsFirstGroupNeedless(VideoTime wanted) const;

    std::deque<VideoTime> keyframes;
  };

  Duration span_;
  std::size_t most_bytes_;
  std::array<Video, kMostCameras> videos_;
  Lane poses_;
};

}  // namespace driftless
