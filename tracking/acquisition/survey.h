#pragma once

#include "tracking/acquisition/alignment.h"

namespace driftless {

// 30 s either way, and room to refine an offset at that limit.
inline constexpr OffsetRange kSearchedOffsets{VideoTime(FromSeconds(-30.5)), VideoTime(FromSeconds(30.5))};

// Finds one actor's alignment from a stream of frames. It keeps the people of a stretch of key frames, and goes on to
// the next stretch only if that one leaves doubt, so a long video costs no more than a short one.
class Survey {
 public:
  // The performance must outlive the survey. `video_duration` only sets how densely key frames are taken.
  Survey(const Performance& performance, const OffsetRange& range, Duration video_duration);

  bool IsOver(VideoTime time) const;
  bool WantsFrameAt(VideoTime time) const;
  void AddFrame(VideoTime time, std::vector<SightLines> people);

  // The best alignment of all stretches, however poor. Nullopt if no key frame that the suit could cover had a person.
  std::optional<AlignmentResult> Finish();
  // Whether the video had a frame that the suit could cover.
  bool saw_frames() const { return last_key_frame_.has_value(); }

 private:
  void SolveStretch();

  const Performance& performance_;
  OffsetRange range_;
  Duration interval_;
  std::optional<VideoTime> last_key_frame_;
  std::vector<KeyFrame> stretch_;
  std::optional<AlignmentResult> best_;
};

}  // namespace driftless
