#include "processing/suit_findings.h"

#include <fmt/format.h>

namespace driftless {
namespace {

// "1 frame at 6.00 s, 2.0 s from 8.00 s", or nothing if there is no fault of that kind.
std::string ListFaults(const ActorInput& input, SuitFault::Kind kind) {
  constexpr std::size_t kMostFaultsListed = 5;
  constexpr double kLongestInFramesS = 0.25;
  const double frame_time_s = input.suit.clip.frame_time_s();
  std::vector<std::string> runs;
  for (const SuitFault& fault : input.screening.faults) {
    if (fault.kind != kind) continue;
    const double start_s = fault.first_frame * frame_time_s, length_s = fault.frames * frame_time_s;
    runs.push_back(length_s > kLongestInFramesS
                       ? fmt::format("{:.1f} s from {:.2f} s", length_s, start_s)
                       : fmt::format("{} frame{} at {:.2f} s", fault.frames, fault.frames > 1 ? "s" : "", start_s));
  }
  if (runs.size() > kMostFaultsListed) {
    runs[kMostFaultsListed] = fmt::format("and {} more times", runs.size() - kMostFaultsListed);
    runs.resize(kMostFaultsListed + 1);
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

}  // namespace

std::vector<Finding> DescribeSuitFaults(const ActorInput& input) {
  using enum SuitFault::Kind;
  std::vector<Finding> findings;
  if (input.written_frame_time_s) {
    findings.emplace_back("Frame time", fmt::format("the BVH's {} s is taken for a rounding of {:.5g} frames a second",
                                                    *input.written_frame_time_s, 1 / input.suit.clip.frame_time_s()));
  }
  const auto warn = [&](SuitFault::Kind kind, std::string_view fault, std::string_view outcome) {
    if (const std::string runs = ListFaults(input, kind); !runs.empty())
      findings.emplace_back("Warning", fmt::format("the suit gave {} ({}); {}", fault, runs, outcome));
  };
  warn(kBridged, "impossible poses", "in-betweens replace them");
  warn(kGarbled, "impossible poses", "the nearest good one is held instead");
  warn(kFrozen, "no new pose", "the last one is held, and only the picture moves the root; check the suit's link");
  return findings;
}

}  // namespace driftless
