#include "tracking/acquisition/survey.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr int kKeyFramesWanted = 48;
constexpr Duration kShortestInterval = 100ms;
constexpr Duration kLongestInterval = 320ms;
// A minute, so that half is left whatever the offset. Over much more, the heading would drift too far.
constexpr std::size_t kStretchToFindOffset = 180;
constexpr std::size_t kStretchToFindHeading = 48;

bool IsBeyondDoubt(const AlignmentResult& result) { return result.verdict == Verdict::kMatch && !result.rival; }

}  // namespace

Survey::Survey(const Performance& performance, const OffsetRange& range, Duration video_duration)
    : performance_(performance),
      range_(range),
      interval_(std::clamp(std::min(video_duration, 2 * (performance.end() - performance.start())) / kKeyFramesWanted,
                           kShortestInterval, kLongestInterval)) {}

bool Survey::IsOver(VideoTime time) const {
  return (best_ && IsBeyondDoubt(*best_)) || time > TimeOffset{range_.latest}.ToVideo(performance_.end());
}

// On a grid that is the same for all actors, so that one look at a frame serves them all.
bool Survey::WantsFrameAt(VideoTime time) const {
  const auto slot = [&](VideoTime it) { return it.time_since_epoch() / interval_; };
  return !IsOver(time) && time >= TimeOffset{range_.earliest}.ToVideo(performance_.start()) &&
         (!last_key_frame_ || slot(time) > slot(*last_key_frame_));
}

void Survey::AddFrame(VideoTime time, std::vector<SightLines> people) {
  last_key_frame_ = time;
  if (!people.empty()) stretch_.push_back({time, std::move(people)});
  if (stretch_.size() == (range_.earliest == range_.latest ? kStretchToFindHeading : kStretchToFindOffset))
    SolveStretch();
}

void Survey::SolveStretch() {
  const std::vector<KeyFrame> stretch = std::exchange(stretch_, {});
  std::optional<AlignmentResult> result = FindAlignment(stretch, performance_, range_);
  if (!result) return;
  if (range_.earliest == range_.latest) CheckGivenOffset(stretch, performance_, *result);
  // One stretch is enough to tell the rate.
  if (!best_) CheckRate(stretch, performance_, range_, *result);
  result->heading_holds_at_start = !best_;
  const auto rank = [](const AlignmentResult& r) {
    return std::tuple(IsBeyondDoubt(r), r.matching_rate.has_value(), r.verdict, r.likeness);
  };
  if (!best_ || rank(*result) > rank(*best_)) best_ = result;
}

std::optional<AlignmentResult> Survey::Finish() {
  SolveStretch();
  return best_;
}

}  // namespace driftless
