#include "tracking/search/alignment_judge.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace driftless {
namespace {

constexpr double kLuckOfOneKeyFrame = 0.25;
constexpr Duration kVelocityInterval = std::chrono::milliseconds(20);
// Other poses are compared only in the middle of a long stretch, where a drifting heading is at its mean.
constexpr std::size_t kMiddleKeyFrames = 80;
constexpr std::size_t kComparisons = 40;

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

// The index of the middle of one of `count` equal shares.
std::size_t Spread(std::size_t share, std::size_t count, std::size_t size) {
  return (2 * share + 1) * size / (2 * count);
}

// Leaves out the worst quarter, which may show the actor hidden, or only a bystander.
double TypicalAgreement(std::vector<double> agreements) {
  std::ranges::sort(agreements);
  const std::span kept = std::span(agreements).subspan(agreements.size() / 4);
  return std::reduce(kept.begin(), kept.end()) / static_cast<double>(kept.size());
}

}  // namespace

std::optional<Trial> AlignmentJudge::Try(const Alignment& alignment, std::size_t most, const OffsetRange& range) {
  const std::span covered = CoveredAt(alignment.offset);
  if (covered.empty()) return std::nullopt;
  WeightedMean heading(alignment.heading_rad, 0.5);
  WeightedMean delay(0, 0.05);
  std::vector<double> agreements(std::min(most, covered.size()));
  for (std::size_t i = 0; i < agreements.size(); ++i) {
    const KeyFrame& frame = covered[Spread(i, agreements.size(), covered.size())];
    const Fit fit = FitTo(BlobFor(frame, alignment), alignment.offset.ToSuit(frame.time), alignment.heading_rad);
    heading.Add(fit.heading, fit.agreement * fit.agreement);
    delay.Add(fit.delay, fit.agreement * fit.agreement);
    agreements[i] = fit.agreement;
  }
  const VideoTime start =
      std::clamp(alignment.offset.suit_start - FromSeconds(delay.value()), range.earliest, range.latest);
  return Trial{alignment,
               {{start}, heading.value()},
               TypicalAgreement(agreements),
               kLuckOfOneKeyFrame / std::sqrt(covered.size())};
}

Leads AlignmentJudge::CompareWithOtherPoses(const Alignment& alignment) {
  std::span frames = CoveredAt(alignment.offset);
  if (frames.size() > kMiddleKeyFrames)
    frames = frames.subspan((frames.size() - kMiddleKeyFrames) / 2, kMiddleKeyFrames);
  const auto time_of = [&](std::size_t index) { return alignment.offset.ToSuit(frames[index % frames.size()].time); };

  std::mt19937 random;
  std::vector<const Blob*> blobs;
  std::vector<double> aligned;
  std::vector<double> shuffled;
  for (std::size_t i = 0; i < kComparisons; ++i) {
    const std::size_t index = Spread(i, kComparisons, frames.size());
    const std::size_t other = index + 1 + random() % std::max<std::size_t>(frames.size() - 1, 1);
    blobs.push_back(&BlobFor(frames[index], alignment));
    aligned.push_back(FitTo(*blobs.back(), time_of(index), alignment.heading_rad).agreement);
    shuffled.push_back(FitTo(*blobs.back(), time_of(other), alignment.heading_rad).agreement);
  }
  std::vector<double> lookalikes;
  for (const auto& [time, heading_rad] : FindLookalikes(blobs, performance_)) {
    lookalikes.push_back(FitTo(*blobs[lookalikes.size()], time, heading_rad).agreement);
  }
  return {TypicalAgreement(aligned) - TypicalAgreement(shuffled),
          TypicalAgreement(aligned) - TypicalAgreement(lookalikes)};
}

std::span<const KeyFrame> AlignmentJudge::CoveredAt(TimeOffset offset) const {
  const auto is_covered = [&](const KeyFrame& frame) { return performance_.Covers(offset.ToSuit(frame.time)); };
  const auto first = std::ranges::find_if(key_frames_, is_covered);
  return {first, std::find_if_not(first, key_frames_.end(), is_covered)};
}

const Blob& AlignmentJudge::BlobFor(const KeyFrame& frame, const Alignment& alignment) {
  performance_.PoseAt(alignment.offset.ToSuit(frame.time), posed_);
  return LikeliestBlob(frame.blobs, performance_.body(), posed_, alignment.heading_rad);
}

Fit AlignmentJudge::FitTo(const Blob& blob, SuitTime time, double heading_rad) {
  performance_.PoseAt(time, posed_);
  const PartVectors velocities = PartVelocities(performance_, time);
  return FitToBlob(blob, performance_.body(), posed_, heading_rad, fitter_, &velocities);
}

}  // namespace driftless
