#pragma once

#include <optional>

#include "formats/fbx/take_curves.h"
#include "motion/time_code.h"

namespace driftless {

// How a file counts time.
struct FbxClock {
  double ticks_per_s = 46186158000;
  double rate_hz = 30;
  bool drops_frames = false;

  static FbxClock Of(const FbxRecord& file);
};

// In ticks: as much of the take's own span as has keys.
struct TakeSpan {
  double start = 0, stop = 0;

  static TakeSpan Of(const FbxProperties& stack, const TakeCurves& take);
};

// Throws InputError with a clause if they are too many for a skeleton of `joint_count`.
FbxFrames FramesOfTake(const TakeCurves& take, const TakeSpan& span, const FbxClock& clock, std::size_t joint_count);

// From a model's TCHour, TCMinute, TCSecond, TCFrame and TCRate, which Unreal reads, or else from a late start.
std::optional<TimeCode> TimeCodeOfTake(const FbxObjects& objects, const TakeCurves& take, const FbxFrames& frames,
                                       FbxClock clock);

}  // namespace driftless
