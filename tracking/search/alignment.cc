#include "tracking/search/alignment.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace driftless {
namespace {

// A tournament: each round fits fewer alignments to more key frames.
struct Round {
  std::size_t alignments;
  std::size_t key_frames;
};
constexpr std::array<Round, 4> kRounds = {{{8, 10}, {4, 20}, {3, 40}, {1, 100}}};

// Over few key frames a wrong alignment can be lucky, so its agreement counts for this much less, over their root.
constexpr double kLuck = 0.25;

// Any standing body fits half of any other's outline. So a match must fit better than the same poses in the wrong
// order, or, as that cannot be asked of an actor who hardly moves, must fit plainly well.
constexpr std::size_t kChanceDraws = 40;
constexpr double kGainOverChance = 0.055;
constexpr double kPlainMatchIfSearched = 0.56;
constexpr double kPlainMatchIfGiven = 0.5;

constexpr double kRivalMargin = 0.02;
constexpr Duration kRivalDistance = std::chrono::milliseconds(200);
constexpr Duration kVelocityInterval = std::chrono::milliseconds(20);

struct Trial {
  Alignment tried;
  Alignment refined;
  double agreement = 0;
  double luck = 0;

  double Score() const { return agreement - luck; }
};

class WeightedMean {
 public:
  // The prior keeps the mean near `start` when nothing is known.
  WeightedMean(double start, double sigma) : weight_(1 / (sigma * sigma)), sum_(start * weight_) {}

  void Add(const Evidence& evidence, double trust) {
    weight_ += trust * evidence.information;
    sum_ += trust * evidence.information * evidence.value;
  }
  double value() const { return sum_ / weight_; }

 private:
  double weight_;
  double sum_;
};

PartVectors PartVelocities(const Performance& performance, SuitTime time) {
  PosedBody before;
  PosedBody after;
  performance.PoseAt(time - kVelocityInterval / 2, before);
  performance.PoseAt(time + kVelocityInterval / 2, after);
  PartVectors velocities;
  for (int part = 0; part < kPartCount; ++part) {
    velocities[part] = (after.part_centres[part] - before.part_centres[part]) / ToSeconds(kVelocityInterval);
  }
  return velocities;
}

// Up to `most`, evenly spread.
std::vector<const KeyFrame*> Pick(std::span<const KeyFrame> key_frames, std::size_t most) {
  const std::size_t count = std::min(most, key_frames.size());
  std::vector<const KeyFrame*> picked(count);
  for (std::size_t i = 0; i < count; ++i) picked[i] = &key_frames[(2 * i + 1) * key_frames.size() / (2 * count)];
  return picked;
}

// Leaves out the worst quarter, which may show the actor hidden, or only a bystander.
double TypicalAgreement(std::vector<double> agreements) {
  std::ranges::sort(agreements);
  const std::span kept = std::span(agreements).subspan(agreements.size() / 4);
  return std::reduce(kept.begin(), kept.end()) / static_cast<double>(kept.size());
}

class Judge {
 public:
  Judge(std::span<const KeyFrame> key_frames, const Performance& performance, const OffsetRange& range,
        OutlineFitter& fitter)
      : key_frames_(key_frames), performance_(performance), range_(range), fitter_(fitter) {}

  // Fits the body to up to `most` key frames, and returns how well that went, with the alignment that the fits ask for.
  std::optional<Trial> Try(const Alignment& alignment, std::size_t most) {
    const std::span covered = CoveredAt(alignment.offset);
    if (covered.empty()) return std::nullopt;
    WeightedMean heading(alignment.heading_rad, 0.5);
    WeightedMean delay(0, 0.05);
    std::vector<double> agreements;
    for (const KeyFrame* frame : Pick(covered, most)) {
      const Fit fit = FitTo(*frame, alignment.offset.ToSuit(frame->time), alignment.heading_rad);
      heading.Add(fit.heading, fit.agreement * fit.agreement);
      delay.Add(fit.delay, fit.agreement * fit.agreement);
      agreements.push_back(fit.agreement);
    }
    const VideoTime start =
        std::clamp(alignment.offset.suit_start - FromSeconds(delay.value()), range_.earliest, range_.latest);
    return Trial{
        alignment, {{start}, heading.value()}, TypicalAgreement(agreements), kLuck / std::sqrt(covered.size())};
  }

  // The agreement when each key frame gets the pose of some other moment in the same stretch.
  double ChanceAgreement(const Alignment& alignment) {
    const std::span covered = CoveredAt(alignment.offset);
    std::mt19937 random;
    std::vector<double> agreements;
    for (std::size_t draw = 0; draw < kChanceDraws; ++draw) {
      const std::size_t shown = draw * covered.size() / kChanceDraws;
      const std::size_t posed = (shown + 1 + random() % std::max<std::size_t>(covered.size() - 1, 1)) % covered.size();
      agreements.push_back(
          FitTo(covered[shown], alignment.offset.ToSuit(covered[posed].time), alignment.heading_rad).agreement);
    }
    return TypicalAgreement(agreements);
  }

 private:
  std::span<const KeyFrame> CoveredAt(TimeOffset offset) const {
    const auto is_covered = [&](const KeyFrame& frame) { return performance_.Covers(offset.ToSuit(frame.time)); };
    const auto first = std::ranges::find_if(key_frames_, is_covered);
    return {first, std::find_if_not(first, key_frames_.end(), is_covered)};
  }

  Fit FitTo(const KeyFrame& frame, SuitTime time, double heading_rad) {
    performance_.PoseAt(time, posed_);
    const PartVectors velocities = PartVelocities(performance_, time);
    const Blob& blob = LikeliestBlob(frame.blobs, performance_.body(), posed_, heading_rad);
    return FitToBlob(blob, performance_.body(), posed_, heading_rad, fitter_, &velocities);
  }

  std::span<const KeyFrame> key_frames_;
  const Performance& performance_;
  OffsetRange range_;
  OutlineFitter& fitter_;
  PosedBody posed_;
};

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
  Judge judge(key_frames, performance, range, fitter);
  std::vector<Trial> trials;
  for (const Alignment& proposal : ProposeAlignments(key_frames, performance, range))
    trials.push_back({.refined = proposal});

  std::optional<TimeOffset> rival;
  for (const Round& round : kRounds) {
    std::vector<Trial> results;
    for (const Trial& trial : std::span(trials).first(std::min(round.alignments, trials.size()))) {
      // A refinement can push a short overlap out altogether.
      if (const auto result = judge.Try(trial.refined, round.key_frames)) results.push_back(*result);
    }
    if (results.empty()) break;
    trials = std::move(results);
    std::ranges::sort(trials, std::greater(), &Trial::Score);
    if (trials.size() > 1) rival = RivalOfBest(trials);
  }
  if (trials.empty() || trials[0].agreement == 0) return std::nullopt;

  const Trial& best = trials[0];
  const bool was_searched = range.earliest != range.latest;
  const double gain = best.agreement - judge.ChanceAgreement(best.tried) - (was_searched ? best.luck : best.luck / 2);
  const bool is_match =
      gain >= kGainOverChance || best.Score() >= (was_searched ? kPlainMatchIfSearched : kPlainMatchIfGiven);
  return AlignmentResult{best.refined, best.agreement, is_match, rival};
}

}  // namespace driftless
