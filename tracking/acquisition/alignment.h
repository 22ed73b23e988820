#pragma once

#include <optional>

#include "tracking/acquisition/offset_votes.h"

namespace driftless {

// How the suit's clock and axes relate to the video's.
struct Alignment {
  TimeOffset offset;
  double heading_rad = 0;
};

// Whether the video shows the suit's performance. From worst to best.
enum class Verdict { kMismatch, kDoubtful, kMatch };

struct AlignmentResult {
  Alignment alignment;
  double likeness = 0;  // Typical of the key frames that the suit covers.
  double luck = 0;      // How much of that it may owe to covering few.
  Verdict verdict = Verdict::kMismatch;
  // Another offset that fits almost as well: the motion repeats itself, or there is little of it.
  std::optional<TimeOffset> rival;
  // False if the heading was measured so far into the take that it may have drifted since the start.
  bool heading_holds_at_start = true;
  // Poses a second at which the suit would match, if it does not at its own rate.
  std::optional<int> matching_rate;
};

// The offset in the range, and the heading, at which the suit's poses are most like the people in the key frames.
// Nullopt if the suit covers no key frame at any offset.
std::optional<AlignmentResult> FindAlignment(std::span<const KeyFrame> key_frames, const Performance& performance,
                                             const OffsetRange& range);

// For an offset that was given: if one nearby is plainly better, that becomes the rival, and a match is doubtful.
void CheckGivenOffset(std::span<const KeyFrame> key_frames, const Performance& performance, AlignmentResult& result);

// If the suit's poses plainly match better at another usual rate, `result` becomes a mismatch that names it.
void CheckRate(std::span<const KeyFrame> key_frames, const Performance& performance, const OffsetRange& range,
               AlignmentResult& result);

}  // namespace driftless
