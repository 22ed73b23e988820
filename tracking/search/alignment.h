#pragma once

#include <optional>

#include "tracking/search/shape_votes.h"

namespace driftless {

// Whether the video shows the suit's performance. From worst to best.
enum class Verdict { kMismatch, kDoubtful, kMatch };

struct AlignmentResult {
  Alignment alignment;
  double agreement = 0;  // Typical of the key frames that the suit covers.
  Verdict verdict = Verdict::kMismatch;
  // Another offset that fits almost as well: the motion repeats itself, or there is little of it.
  std::optional<TimeOffset> rival;
  // False if the heading was measured so far into the take that it may have drifted since the start.
  bool heading_holds_at_start = true;
};

// The offset in the range, and the heading, at which the suit's poses fit the key frames best. Nullopt if the suit
// covers no key frame at any offset, or fits nothing in them.
std::optional<AlignmentResult> FindAlignment(std::span<const KeyFrame> key_frames, const Performance& performance,
                                             const OffsetRange& range, OutlineFitter& fitter);

}  // namespace driftless
