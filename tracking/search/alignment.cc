#include "tracking/search/alignment.h"

#include <algorithm>

#include "tracking/search/alignment_judge.h"

namespace driftless {
namespace {

// A tournament: each round fits fewer alignments to more key frames.
struct Round {
  std::size_t alignments;
  std::size_t key_frames;
};
constexpr std::array<Round, 4> kRounds = {{{8, 10}, {4, 20}, {3, 40}, {1, 100}}};

// An alignment that trails the best by this much is out at once.
constexpr double kHopelessMargin = 0.12;
constexpr double kRivalMargin = 0.02;
constexpr Duration kRivalDistance = std::chrono::milliseconds(200);

// Any standing body fits half of any other's outline, so agreement alone cannot tell a match. A match must lead its own
// poses shuffled or, as an actor who hardly moves cannot, fit plainly well. And it must not trail the lookalikes, as
// another take of the same moves does.
struct Standard {
  double luck_share;  // Of the luck that is held against the lead over shuffled poses.
  double plain_score;
  double lead_over_lookalikes;
};
constexpr double kLeadOverShuffled = 0.055;
// The best of a thousand offsets has more to prove than one that the user vouches for.
constexpr Standard kIfSearched{.luck_share = 1, .plain_score = 0.56, .lead_over_lookalikes = -0.025};
constexpr Standard kIfGiven{.luck_share = 0.5, .plain_score = 0.5, .lead_over_lookalikes = -0.08};
constexpr double kDoubtfulLeadOverLookalikes = -0.015;

Verdict Decide(const Trial& trial, const Leads& leads, const Standard& standard) {
  const bool fits = leads.over_shuffled - standard.luck_share * trial.luck >= kLeadOverShuffled ||
                    trial.Score() >= standard.plain_score;
  if (!fits || leads.over_lookalikes < standard.lead_over_lookalikes) return Verdict::kMismatch;
  return leads.over_lookalikes < kDoubtfulLeadOverLookalikes ? Verdict::kDoubtful : Verdict::kMatch;
}

// `ranked` is best first.
std::optional<TimeOffset> RivalOfBest(std::span<const Trial> ranked) {
  for (const Trial& other : ranked) {
    const Duration apart = std::chrono::abs(ranked[0].refined.offset.suit_start - other.refined.offset.suit_start);
    if (apart > kRivalDistance && ranked[0].Score() - other.Score() < kRivalMargin) return other.refined.offset;
  }
  return std::nullopt;
}

}  // namespace

std::optional<AlignmentResult> FindAlignment(std::span<const KeyFrame> key_frames, const Performance& performance,
                                             const OffsetRange& range, OutlineFitter& fitter) {
  AlignmentJudge judge(key_frames, performance, fitter);
  std::vector<Trial> trials;
  for (const Alignment& proposal : ProposeAlignments(key_frames, performance, range))
    trials.push_back({.refined = proposal});

  std::optional<TimeOffset> rival;
  for (const Round& round : kRounds) {
    std::vector<Trial> results;
    for (const Trial& trial : std::span(trials).first(std::min(round.alignments, trials.size()))) {
      // A refinement can push a short overlap out altogether.
      if (const auto result = judge.Try(trial.refined, round.key_frames, range)) results.push_back(*result);
    }
    if (results.empty()) break;
    trials = std::move(results);
    std::ranges::sort(trials, std::greater(), &Trial::Score);
    if (trials.size() > 1) rival = RivalOfBest(trials);
    std::erase_if(trials,
                  [least = trials[0].Score() - kHopelessMargin](const Trial& it) { return it.Score() < least; });
  }
  if (trials.empty() || trials[0].agreement == 0) return std::nullopt;

  const Trial& best = trials[0];
  const Standard& standard = range.earliest == range.latest ? kIfGiven : kIfSearched;
  return AlignmentResult{best.refined, best.agreement, Decide(best, judge.CompareWithOtherPoses(best.tried), standard),
                         rival};
}

}  // namespace driftless
