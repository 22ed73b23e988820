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

double HeadingAt(int index) { return 2 * std::numbers::pi * index / HeadingVote::kHeadings; }

}  // namespace

void HeadingVote::Begin(std::vector<Blob> blobs, const PosedBody& posed) {
  blobs_ = std::move(blobs);
  posed_ = posed;
  tried_ = 0;
}

std::optional<Fit> HeadingVote::TryUpTo(int count, const Body& body, OutlineFitter& fitter, double least_agreement) {
  for (; tried_ < std::min(count, kHeadings); ++tried_) {
    const double heading_rad = HeadingAt(tried_);
    fits_[tried_] = FitToBlob(LikeliestBlob(blobs_, body, posed_, heading_rad), body, posed_, heading_rad, fitter);
  }
  if (tried_ < kHeadings) return std::nullopt;
  blobs_.clear();
  if (std::ranges::max(fits_, {}, &Fit::agreement).agreement >= least_agreement) {
    for (int index = 0; index < kHeadings; ++index) votes_[index] = kMemory * votes_[index] + fits_[index].agreement;
  }
  return fits_[Leader()];
}

double HeadingVote::LeadingHeadingRad() const { return HeadingAt(Leader()); }

bool HeadingVote::IsSettled() const {
  const int leader = Leader();
  for (int step = 2; step <= kHeadings - 2; ++step) {
    if (votes_[leader] - votes_[(leader + step) % kHeadings] < kDecisiveLead) return false;
  }
  return true;
}

int HeadingVote::Leader() const { return static_cast<int>(std::ranges::max_element(votes_) - votes_.begin()); }

}  // namespace driftless
