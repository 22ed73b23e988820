#include "tracking/search/alignment.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driftless {
namespace {

// A tournament: each round fits fewer alignments to more key frames.
struct Round {
  std::size_t alignments;
  std::size_t key_frames;
};
constexpr std::array<Round, 4> kRounds = {{{8, 10}, {3, 24}, {2, 40}, {1, 100}}};

// Over few key frames a wrong alignment can be lucky, so its agreement counts for this much less, over their root.
constexpr double kLuck = 0.25;
constexpr double kRivalMargin = 0.02;
constexpr Duration kRivalDistance = std::chrono::milliseconds(200);
constexpr Duration kVelocityInterval = std::chrono::milliseconds(20);

struct Trial {
  Alignment alignment;
  double agreement = 0;
  double score = 0;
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

// Fits the body to up to `most` key frames, and returns how well that went, with the alignment that the fits ask for.
std::optional<Trial> Try(const Alignment& alignment, std::span<const KeyFrame> key_frames, std::size_t most,
                         const Performance& performance, const OffsetRange& range, OutlineFitter& fitter) {
  std::vector<const KeyFrame*> covered;
  for (const KeyFrame& frame : key_frames) {
    if (performance.Covers(alignment.offset.ToSuit(frame.time))) covered.push_back(&frame);
  }
  if (covered.empty()) return std::nullopt;

  const std::size_t count = std::min(most, covered.size());
  WeightedMean heading(alignment.heading_rad, 0.5);
  WeightedMean delay(0, 0.05);
  std::vector<double> agreements;
  PosedBody posed;
  for (std::size_t i = 0; i < count; ++i) {
    const KeyFrame& frame = *covered[(2 * i + 1) * covered.size() / (2 * count)];
    const SuitTime time = alignment.offset.ToSuit(frame.time);
    performance.PoseAt(time, posed);
    const PartVectors velocities = PartVelocities(performance, time);
    const Blob& blob = LikeliestBlob(frame.blobs, performance.body(), posed, alignment.heading_rad);
    const Fit fit = FitToBlob(blob, performance.body(), posed, alignment.heading_rad, fitter, &velocities);
    heading.Add(fit.heading, fit.agreement * fit.agreement);
    delay.Add(fit.delay, fit.agreement * fit.agreement);
    agreements.push_back(fit.agreement);
  }

  // The worst quarter may show the actor hidden, or only a bystander.
  std::ranges::sort(agreements);
  const std::span kept = std::span(agreements).subspan(count / 4);
  const double agreement = std::reduce(kept.begin(), kept.end()) / static_cast<double>(kept.size());
  const VideoTime start =
      std::clamp(alignment.offset.suit_start - FromSeconds(delay.value()), range.earliest, range.latest);
  return Trial{{{start}, heading.value()}, agreement, agreement - kLuck / std::sqrt(covered.size())};
}

}  // namespace

std::optional<AlignmentResult> FindAlignment(std::span<const KeyFrame> key_frames, const Performance& performance,
                                             const OffsetRange& range, OutlineFitter& fitter) {
  std::vector<Trial> trials;
  for (const Alignment& proposal : ProposeAlignments(key_frames, performance, range)) trials.push_back({proposal});

  std::optional<TimeOffset> rival;
  for (const Round& round : kRounds) {
    std::vector<Trial> results;
    for (const Trial& trial : std::span(trials).first(std::min(round.alignments, trials.size()))) {
      if (const auto result = Try(trial.alignment, key_frames, round.key_frames, performance, range, fitter)) {
        results.push_back(*result);
      }
    }
    if (results.empty()) return std::nullopt;
    trials = std::move(results);
    std::ranges::sort(trials, std::greater(), &Trial::score);
    if (trials.size() == 2) {
      const Duration apart =
          std::chrono::abs(trials[0].alignment.offset.suit_start - trials[1].alignment.offset.suit_start);
      if (apart > kRivalDistance && trials[0].score - trials[1].score < kRivalMargin)
        rival = trials[1].alignment.offset;
    }
  }
  return AlignmentResult{trials[0].alignment, trials[0].agreement, rival};
}

}  // namespace driftless
