#include "tracking/acquisition/actor_vote.h"

#include <cmath>

namespace driftless {
namespace {

// Old votes fade, so that a long spell of standing still does not outweigh the first telling move.
constexpr float kMemory = 0.92F;
constexpr float kForgottenFrames = 0.1F;
// A newcomer is taken to have been seen once before, with the least likeness that an actor has.
constexpr float kLeastLikeness = 0.5F;
constexpr float kFollowedBonus = 0.04F;
// In likeness, summed over frames, over every heading that is so many steps away.
constexpr float kDecisiveLead = 0.6F;
constexpr int kOtherHeadingSteps = 4;

double StepsBetween(double a, double b) { return std::abs(std::remainder(a - b, kHeadings)); }

}  // namespace

std::optional<ActorVote::Leader> ActorVote::Count(std::span<const Candidate> candidates,
                                                  std::optional<double> heading_rad, std::optional<int> followed) {
  for (auto& [id, tally] : tallies_) tally = {kMemory * tally.sum, kMemory * tally.frames};
  std::erase_if(tallies_, [](const auto& entry) { return entry.second.frames < kForgottenFrames; });

  float best = kLeastLikeness;
  std::optional<std::pair<std::size_t, int>> lead;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    Tally& tally = tallies_[candidates[index].id];
    tally = {tally.sum + candidates[index].likeness, tally.frames + 1};
    for (int heading = 0; heading < kHeadings; ++heading) {
      if (heading_rad && StepsBetween(heading, *heading_rad / kHeadingStepRad) > 1) continue;
      const float mean = (tally.sum[heading] + kLeastLikeness) / (tally.frames + 1) +
                         (candidates[index].id == followed ? kFollowedBonus : 0);
      if (mean > best) lead = {index, heading};
      best = std::max(best, mean);
    }
  }
  if (!lead) return std::nullopt;

  const auto [index, heading] = *lead;
  const PerHeading& sum = tallies_[candidates[index].id].sum;
  bool is_settled = true;
  for (int other = 0; other < kHeadings; ++other)
    is_settled &= StepsBetween(other, heading) < kOtherHeadingSteps || sum[heading] - sum[other] >= kDecisiveLead;
  return Leader{index, heading_rad.value_or(heading * kHeadingStepRad), is_settled};
}

}  // namespace driftless
