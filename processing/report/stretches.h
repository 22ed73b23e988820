#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/solved/frame_record.h"

namespace driftless::report {

inline constexpr double kMostTrustedRadiusM = 0.2;
inline constexpr double kLeastTrustedAgreement = 0.45;

// A part of the take to distrust. The indices are into the records.
struct Stretch {
  int first, last, worst;
  std::string reasons;
  double radius95_m;  // The largest, or NaN if the actor was never found in it.
  double severity;    // Grows with its length and its uncertainty.
};

// In order of time. Doubts that are close together make one stretch, and a brief one alone makes none.
std::vector<Stretch> FindStretches(std::span<const FrameRecord> records, double frame_time_s);

}  // namespace driftless::report
