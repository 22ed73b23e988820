#include "tracking/search/survey.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace driftless {
namespace {

using namespace std::chrono_literals;

constexpr int kKeyFramesWanted = 80;
constexpr Duration kShortestInterval = 90ms;
constexpr Duration kLongestInterval = 190ms;
// A minute, so that half is left whatever the offset. Over much more, the heading would drift too far.
constexpr std::size_t kStretchToFindOffset = 300;
constexpr std::size_t kStretchToFindHeading = 60;

bool IsBeyondDoubt(const AlignmentResult& result) { return result.verdict == Verdict::kMatch && !result.rival; }

}  // namespace

Survey::Survey(const Performance& performance, const OffsetRange& range, Duration video_duration, OutlineFitter fitter)
    : performance_(performance),
      range_(range),
      interval_(std::clamp(video_duration / kKeyFramesWanted, kShortestInterval, kLongestInterval)),
      fitter_(std::move(fitter)) {}

bool Survey::IsOver(VideoTime time) const {
  return (best_ && IsBeyondDoubt(*best_)) || time > TimeOffset{range_.latest}.ToVideo(performance_.end());
}

bool Survey::WantsFrameAt(VideoTime time) const {
  return !IsOver(time) && time >= TimeOffset{range_.earliest}.ToVideo(performance_.start()) &&
         (!last_key_frame_ || time - *last_key_frame_ >= interval_);
}

void Survey::AddFrame(const Segmenter& segmenter, VideoTime time) {
  last_key_frame_ = time;
  std::vector<Blob> blobs = FindBlobs(segmenter, fitter_);
  if (!blobs.empty()) stretch_.push_back({time, std::move(blobs)});
  if (stretch_.size() == (range_.earliest == range_.latest ? kStretchToFindHeading : kStretchToFindOffset))
    SolveStretch();
}

void Survey::SolveStretch() {
  AwaitSolution();
  std::vector<KeyFrame> stretch = std::exchange(stretch_, {});
  if (best_ && IsBeyondDoubt(*best_)) return;
  // Gathering reads only the fitter's camera and other actors, which solving leaves alone.
  solving_ = std::async(launch_, [this, key_frames = std::move(stretch)] {
    return FindAlignment(key_frames, performance_, range_, fitter_);
  });
  if (launch_ == std::launch::deferred) AwaitSolution();
}

void Survey::AwaitSolution() {
  if (!solving_.valid()) return;
  std::optional<AlignmentResult> result = solving_.get();
  if (result && best_) result->heading_holds_at_start = false;
  const auto rank = [](const AlignmentResult& r) { return std::tuple(IsBeyondDoubt(r), r.verdict, r.agreement); };
  if (result && (!best_ || rank(*result) > rank(*best_))) best_ = result;
}

std::optional<AlignmentResult> Survey::Finish() {
  SolveStretch();
  AwaitSolution();
  return best_;
}

}  // namespace driftless
