#include "tracking/search/heading_vote.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace driftless {
namespace {

// In agreement, summed over frames.
constexpr double kDecisiveLead = 1;
// Old votes fade, so that a long spell of standing still does not outweigh the first telling move.
constexpr double kMemory = 0.95;

}  // namespace

Fit HeadingVote::Add(const std::vector<Blob>& blobs, const Body& body, const PosedBody& posed, OutlineFitter& fitter,
                     double least_agreement) {
  std::array<Fit, kHeadings> fits;
  for (int index = 0; index < kHeadings; ++index) {
    const double heading_rad = 2 * std::numbers::pi * index / kHeadings;
    fits[index] = FitToBlob(LikeliestBlob(blobs, body, posed, heading_rad), body, posed, heading_rad, fitter);
  }
  if (std::ranges::max(fits, {}, &Fit::agreement).agreement >= least_agreement) {
    for (int index = 0; index < kHeadings; ++index) votes_[index] = kMemory * votes_[index] + fits[index].agreement;
  }
  return fits[Leader()];
}

bool HeadingVote::IsSettled() const {
  const int leader = Leader();
  for (int step = 2; step <= kHeadings - 2; ++step) {
    if (votes_[leader] - votes_[(leader + step) % kHeadings] < kDecisiveLead) return false;
  }
  return true;
}

int HeadingVote::Leader() const { return static_cast<int>(std::ranges::max_element(votes_) - votes_.begin()); }

}  // namespace driftless
