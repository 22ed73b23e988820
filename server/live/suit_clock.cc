#include "server/live/suit_clock.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using namespace std::chrono_literals;
using Unit = SenderStamp::Unit;

// A longer silence, or a larger leap of the stamps, and the suit has started again.
constexpr double kBreakS = 1;
// If all poses seem overtaken for this long, it is the clock that has stepped back.
constexpr Duration kLongestOvertaking = 100ms;
constexpr int kMostOvertaken = 2;

// How soon the mapping rises to later arrivals: by a sender's seconds, by its frame numbers, and with neither.
constexpr double kSecondsRiseS = 5, kFramesRiseS = 1, kUnstampedRiseS = 0.15;
// More than this is a burst and raises it no faster, unless it lasts.
constexpr Duration kUsualLateness = 20ms;
constexpr Duration kLongestBurst = 1s;

constexpr double kPeriodMemoryS = 20;
constexpr double kShortestStepS = 0.0005, kLongestUsualStepS = 0.25;

}  // namespace

void SuitClockMap::Period::Add(double frames, double seconds) {
  product_ += frames * seconds_ + seconds * frames_ + total_ * frames * seconds;
  square_frames_ += frames * (2 * frames_ + total_ * frames);
  frames_ += total_ * frames;
  seconds_ += total_ * seconds;
  const double fading = std::exp(-seconds / kPeriodMemoryS);
  for (double* sum : {&total_, &frames_, &seconds_, &square_frames_, &product_}) *sum *= fading;
  total_ += 1;
}

double SuitClockMap::Period::seconds() const {
  // As if two frames had come at 60 Hz, so that a burst at the start gives no absurd rate.
  constexpr double kPriorFrames = 2, kPriorPeriodS = 1.0 / 60;
  const double slope = (product_ - frames_ * seconds_ / total_ + kPriorFrames * kPriorPeriodS) /
                       (square_frames_ - frames_ * frames_ / total_ + kPriorFrames);
  return std::clamp(slope, kShortestStepS, kLongestUsualStepS);
}

PoseTiming SuitClockMap::Anchor(const SenderStamp& stamp, VideoTime arrival, bool is_break) {
  const bool is_first = !stamp_;
  const double step_s = is_break ? usual_step_s_ : std::max(ToSeconds(arrival - arrival_), usual_step_s_);
  if (is_break) period_ = {};
  time_ = is_first ? arrival : std::max(arrival, time_ + 1us);
  stamp_ = stamp;
  arrival_ = arrival;
  overtaken_ = 0;
  late_since_.reset();
  return {time_, is_first ? 0 : step_s, is_break && !is_first};
}

std::optional<PoseTiming> SuitClockMap::Map(const SenderStamp& stamp, VideoTime arrival) {
  if (!stamp_) return Anchor(stamp, arrival, true);
  const double waited_s = std::max(ToSeconds(arrival - arrival_), 0.0);
  double advance = stamp.unit == stamp_->unit && stamp.unit != Unit::kNone ? stamp.value - stamp_->value : 0;
  if (stamp.wraps_at > 0) advance = std::remainder(advance, stamp.wraps_at);
  // A stamp that stands still is too coarse, or no clock at all.
  const bool is_stamped = advance != 0;
  const bool counts_frames = stamp.unit == Unit::kFrames || !is_stamped;
  if (!is_stamped) advance = 1;

  const double claimed_s = counts_frames ? advance * period_.seconds() : advance;
  const bool goes_on = std::abs(claimed_s) <= kBreakS && (waited_s <= kBreakS || (is_stamped && claimed_s > 0));
  if (!goes_on) return Anchor(stamp, arrival, true);
  if (claimed_s < 0) {
    if (++overtaken_ <= kMostOvertaken || arrival - arrival_ < kLongestOvertaking) return std::nullopt;
    return Anchor(stamp, arrival, false);
  }

  period_.Add(counts_frames ? advance : claimed_s / usual_step_s_, waited_s);
  double step_s = counts_frames ? advance * period_.seconds() : advance;
  stamp_ = stamp;
  const VideoTime time = Advance(step_s, is_stamped, arrival);
  if (!is_stamped) step_s = std::max(ToSeconds(time - time_), step_s / 2);
  step_s = std::max(step_s, kShortestStepS);
  usual_step_s_ = std::lerp(usual_step_s_, std::min(step_s, kLongestUsualStepS), 0.1);
  time_ = time;
  arrival_ = arrival;
  overtaken_ = 0;
  return PoseTiming{time, step_s};
}

VideoTime SuitClockMap::Advance(double step_s, bool is_stamped, VideoTime arrival) {
  VideoTime time = time_ + FromSeconds(step_s);
  const Duration lateness = arrival - time;
  if (lateness < kUsualLateness) {
    late_since_.reset();
  } else {
    least_lateness_ = late_since_ ? std::min(least_lateness_, lateness) : lateness;
    late_since_ = late_since_.value_or(arrival);
  }
  if (late_since_ && arrival - *late_since_ > kLongestBurst) {
    time += least_lateness_;
    late_since_.reset();
  } else if (is_stamped) {
    const double rise_s = stamp_->unit == Unit::kSeconds ? kSecondsRiseS : kFramesRiseS;
    time += FromSeconds(step_s / rise_s * ToSeconds(std::min(lateness, kUsualLateness)));
  } else {
    time += FromSeconds(std::min(step_s / kUnstampedRiseS, 1.0) * ToSeconds(lateness));
  }
  return std::max(lateness > 0s ? std::min(time, arrival) : arrival, time_ + 1us);
}

}  // namespace driftless
