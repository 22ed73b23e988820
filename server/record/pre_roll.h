#pragma once

#include <deque>

#include "server/record/entry.h"

namespace driftless {

// The last seconds. They begin with the last keyframe at or before `span` ago, unless that is more than kLongestRunUp
// earlier still. Where the memory does not suffice, video and poses each lose their oldest.
class PreRoll {
 public:
  static constexpr Duration kLongestRunUp = std::chrono::seconds(10);

  PreRoll(Duration span, std::size_t most_bytes) : span_(span), most_bytes_(most_bytes) {}

  Duration span() const { return span_; }
  void SetSpan(Duration span);  // Zero empties it.
  void Add(SharedEntry entry, VideoTime now);
  // Forgets what is too old by now, and returns when the rest begins.
  VideoTime Trim(VideoTime now);
  // Video and poses each in the order in which they came, and merged by their times.
  std::vector<SharedEntry> entries() const;

 private:
  struct Lane {
    void PopFront();

    std::deque<SharedEntry> entries;
    std::size_t bytes = 0;
  };

  void DropFirstGroup();

  Duration span_;
  std::size_t most_bytes_;
  Lane video_, poses_;
  std::deque<VideoTime> keyframes_;
};

}  // namespace driftless
