#include "tracking/acquisition/alignment.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kProposals = 6;
constexpr Duration kRivalDistance = 200ms;
constexpr double kRivalMargin = 0.01;
// The likeness of one key frame, by chance. A wrong alignment could owe that much to covering few of them.
constexpr double kLuckOfOneKeyFrame = 0.15;
constexpr Duration kRefiningStep = 15ms;
constexpr int kRefiningReach = 4;
constexpr int kMostOtherPoses = 200;

// A moment's overlap fits anything. Of a shorter take or video, this share is enough.
constexpr Duration kLeastOverlap = 4s;
constexpr double kLeastOverlapShare = 0.4;

// Any standing body is half like any other, so likeness alone cannot tell a match. A match must lead the same suit at
// other moments or, as an actor who hardly moves cannot, be plainly alike. And it may trail the poses that merely look
// most like each key frame only by a small share of that lead, which another take of the same moves does not.
constexpr double kLeadOverOtherMoments = 0.06;
constexpr double kPlainLikeness = 0.7;
constexpr double kLeastMatchLikeness = 0.55;
struct Allowance {
  double least, share_of_lead;

  double For(double lead) const { return least + share_of_lead * std::max(lead, 0.0); }
};
// The best of a thousand offsets has more to prove than one that the user vouches for.
constexpr Allowance kBeyondDoubt{0.015, 0.07}, kIfSearched{0.022, 0.11}, kIfGiven{0.04, 0.18};
// The other key frames may show the actor hidden, or only a bystander.
constexpr double kTypicalShare = 0.67;

constexpr std::array kUsualRates = {24, 25, 30, 50, 60, 90, 100, 120, 240};
constexpr double kLeadOfOtherRate = 0.04;

struct Trial {
  Alignment alignment;
  int heading = 0;  // In steps.
  double likeness = 0;
  double luck = 0;
  bool overlaps_enough = false;

  double Score() const { return likeness - luck; }
};

// What one key frame says of an alignment.
struct Witness {
  double likeness = 0;
  double at_other_moments = 0, of_lookalike = 0;
};

Witness Typical(std::vector<Witness> witnesses) {
  std::ranges::sort(witnesses, std::greater(), &Witness::likeness);
  const double count = std::ceil(kTypicalShare * static_cast<double>(witnesses.size()));
  Witness mean;
  for (const Witness& it : std::span(witnesses).first(static_cast<std::size_t>(count))) {
    mean = {mean.likeness + it.likeness / count, mean.at_other_moments + it.at_other_moments / count,
            mean.of_lookalike + it.of_lookalike / count};
  }
  return mean;
}

// The heading may drift by a step either way.
float Around(int heading, const PerHeading& likeness) {
  return std::max(
      {likeness[(heading + kHeadings - 1) % kHeadings], likeness[heading], likeness[(heading + 1) % kHeadings]});
}

// Where a parabola through three values peaks, in steps from the middle one.
double PeakOf(double before, double middle, double after) {
  const double bend = 2 * middle - before - after;
  return bend > 0 ? std::clamp((after - before) / (2 * bend), -1.0, 1.0) : 0;
}

class Judge {
 public:
  Judge(std::span<const KeyFrame> key_frames, const Performance& performance)
      : key_frames_(key_frames), performance_(performance) {}

  // Nullopt if the suit covers no key frame.
  std::optional<Trial> Refine(const OffsetVotes& proposal, const OffsetRange& range) {
    const auto offset_at = [&](double step) {
      return TimeOffset{
          std::clamp(proposal.suit_start + FromSeconds(step * ToSeconds(kRefiningStep)), range.earliest, range.latest)};
    };
    const std::vector frames = CoveredAt(offset_at(0));
    if (frames.empty()) return std::nullopt;
    Eigen::Array<float, kHeadings, 2 * kRefiningReach + 1> sums;
    for (int step = 0; step < sums.cols(); ++step) {
      sums.col(step).setZero();
      for (const KeyFrame& frame : frames) sums.col(step) += LikenessAt(frame, offset_at(step - kRefiningReach));
    }
    int heading = 0, step = 0;
    sums.middleCols<2 * kRefiningReach - 1>(1).maxCoeff(&heading, &step);
    ++step;
    const auto beside = [&](int turn) { return sums((heading + turn + kHeadings) % kHeadings, step); };
    const Alignment refined{
        offset_at(step - kRefiningReach + PeakOf(sums(heading, step - 1), beside(0), sums(heading, step + 1))),
        (heading + PeakOf(beside(-1), beside(0), beside(1))) * kHeadingStepRad};
    std::vector<Witness> witnesses;
    witnesses.reserve(frames.size());
    for (const KeyFrame& frame : frames) witnesses.push_back({LikenessAt(frame, refined.offset)[heading]});
    const Duration shorter =
        std::min(key_frames_.back().time - key_frames_.front().time, performance_.end() - performance_.start());
    const Duration overlap = frames.back().get().time - frames.front().get().time;
    return Trial{refined, heading, Typical(witnesses).likeness, kLuckOfOneKeyFrame / std::sqrt(frames.size()),
                 overlap >= kLeastOverlap || overlap >= kLeastOverlapShare * shorter};
  }

  Verdict Decide(const Trial& trial, bool is_offset_given) {
    if (!trial.overlaps_enough && !is_offset_given) return Verdict::kMismatch;
    const Duration length = performance_.end() - performance_.start();
    std::vector<KeyJoints> poses;
    for (SuitTime time = performance_.start(); time <= performance_.end();
         time += std::max(kVoteTick, length / kMostOtherPoses)) {
      performance_.PoseAt(time, posed_);
      poses.push_back(posed_.key_joints);
    }
    std::vector<Witness> witnesses;
    for (const KeyFrame& frame : CoveredAt(trial.alignment.offset)) {
      performance_.PoseAt(trial.alignment.offset.ToSuit(frame.time), posed_);
      const auto aligned = [&](const SightLines& it) { return Around(trial.heading, it.Likeness(posed_.key_joints)); };
      const SightLines& person = *std::ranges::max_element(frame.people, {}, aligned);
      Witness& witness = witnesses.emplace_back(Witness{aligned(person)});
      for (const KeyJoints& pose : poses) {
        const PerHeading likeness = person.Likeness(pose);
        witness.at_other_moments += Around(trial.heading, likeness) / static_cast<double>(poses.size());
        witness.of_lookalike = std::max<double>(witness.of_lookalike, likeness.maxCoeff());
      }
    }
    if (witnesses.empty()) return Verdict::kMismatch;
    const Witness typical = Typical(witnesses);
    const double lead = typical.likeness - typical.at_other_moments, behind = typical.of_lookalike - typical.likeness;
    const bool fits = lead >= kLeadOverOtherMoments || trial.Score() >= kPlainLikeness;
    if (!fits || typical.likeness < kLeastMatchLikeness ||
        behind > (is_offset_given ? kIfGiven : kIfSearched).For(lead))
      return Verdict::kMismatch;
    return behind > kBeyondDoubt.For(lead) ? Verdict::kDoubtful : Verdict::kMatch;
  }

 private:
  std::vector<std::reference_wrapper<const KeyFrame>> CoveredAt(TimeOffset offset) const {
    std::vector<std::reference_wrapper<const KeyFrame>> covered;
    std::ranges::copy_if(key_frames_, std::back_inserter(covered), [&](const KeyFrame& frame) {
      return performance_.Covers(offset.ToSuit(frame.time)) && !performance_.IsHeld(offset.ToSuit(frame.time));
    });
    return covered;
  }

  PerHeading LikenessAt(const KeyFrame& frame, TimeOffset offset) {
    performance_.PoseAt(offset.ToSuit(frame.time), posed_);
    return frame.Likeness(posed_.key_joints);
  }

  std::span<const KeyFrame> key_frames_;
  const Performance& performance_;
  PosedBody posed_;
};

}  // namespace

std::optional<AlignmentResult> FindAlignment(std::span<const KeyFrame> key_frames, const Performance& performance,
                                             const OffsetRange& range) {
  Judge judge(key_frames, performance);
  std::vector<OffsetVotes> offsets =
      VoteOnOffsets(key_frames, performance, {performance.start(), performance.end()}, range);
  std::vector<Trial> trials;
  float least_votes = 0;
  while (!offsets.empty() && trials.size() < kProposals) {
    const OffsetVotes peak = std::ranges::max(offsets, {}, &OffsetVotes::votes);
    if (trials.empty()) least_votes = peak.votes - std::abs(peak.votes) / 2;
    if (const std::optional<Trial> trial = judge.Refine(peak, range)) trials.push_back(*trial);
    std::erase_if(offsets, [&](const OffsetVotes& other) {
      return std::chrono::abs(other.suit_start - peak.suit_start) <= kRivalDistance ||
             (!trials.empty() && other.votes < least_votes);
    });
  }
  if (trials.empty()) return std::nullopt;

  std::ranges::stable_sort(trials, std::greater(),
                           [](const Trial& it) { return std::pair(it.overlaps_enough, it.Score()); });
  const Trial& best = trials.front();
  AlignmentResult result{best.alignment, best.likeness, best.luck, judge.Decide(best, range.earliest == range.latest)};
  const auto rival = std::ranges::find_if(trials, [&](const Trial& other) {
    return other.overlaps_enough &&
           std::chrono::abs(best.alignment.offset.suit_start - other.alignment.offset.suit_start) > kRivalDistance;
  });
  if (rival != trials.end() && best.Score() - rival->Score() < kRivalMargin) result.rival = rival->alignment.offset;
  return result;
}

void CheckGivenOffset(std::span<const KeyFrame> key_frames, const Performance& performance, AlignmentResult& result) {
  constexpr Duration kNearby = 500ms, kNoticeable = 60ms;
  const VideoTime given = result.alignment.offset.suit_start;
  const auto best = FindAlignment(key_frames, performance, {given - kNearby, given + kNearby});
  if (!best || best->verdict == Verdict::kMismatch || best->likeness < result.likeness + kRivalMargin ||
      std::chrono::abs(best->alignment.offset.suit_start - given) < kNoticeable) {
    return;
  }
  result.verdict = std::min(result.verdict, Verdict::kDoubtful);
  result.rival = best->alignment.offset;
}

void CheckRate(std::span<const KeyFrame> key_frames, const Performance& performance, const OffsetRange& range,
               AlignmentResult& result) {
  if (result.verdict == Verdict::kMatch) return;
  const double least_likeness = result.verdict == Verdict::kMismatch ? kPlainLikeness : 0;
  double best = result.likeness - result.luck + kLeadOfOtherRate;
  for (const int rate : kUsualRates) {
    // The video is slowed down by as much as the file slows the suit.
    const double factor = rate * performance.suit().clip.frame_time_s();
    const auto scaled = [&](VideoTime time) {
      return VideoTime(FromSeconds(factor * ToSeconds(time.time_since_epoch())));
    };
    std::vector<KeyFrame> slowed(key_frames.begin(), key_frames.end());
    for (KeyFrame& frame : slowed) frame.time = scaled(frame.time);
    const auto other = FindAlignment(slowed, performance, {scaled(range.earliest), scaled(range.latest)});
    if (!other || other->verdict != Verdict::kMatch || other->rival) continue;
    if (other->likeness < least_likeness || other->likeness - other->luck < best) continue;
    best = other->likeness - other->luck;
    result.verdict = Verdict::kMismatch;
    result.matching_rate = rate;
  }
}

}  // namespace driftless
