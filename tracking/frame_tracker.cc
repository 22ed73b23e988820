#include "tracking/frame_tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driftless {
namespace {

using namespace std::chrono_literals;

// It takes more to believe a find than to keep following, where the prediction vouches for the place.
constexpr double kAgreementToFind = 0.45;
constexpr double kPlainAgreement = 0.62;
// What a find must gain to replace a body that is being followed.
constexpr double kAgreementToSwitch = 0.1;

constexpr Duration kSearchInterval = 100ms;
// Live, a vote tries this many headings in a frame, or more if it would else take longer than this.
constexpr int kHeadingsPerFrame = 3;
constexpr Duration kLongestVote = 65ms;
// In one frame a bystander can look more like the suit's pose than the actor does, so searches go on after a find.
constexpr Duration kProbation = 1500ms;
constexpr double kOtherPersonM = 0.7;

constexpr double kRangeInSigmas = 3;
constexpr SearchRange kLeastRange{.across_m = 0.07, .along_m = 0};
constexpr SearchRange kMostRange{.across_m = 0.35, .along_m = 0.7};

SearchRange RangeFor(const Prediction& prediction, const Camera& camera) {
  const Eigen::Vector3d along = (prediction.placement.centre - camera.PositionOnStage()).normalized();
  const double along_variance = along.dot(prediction.covariance * along);
  const double across_variance = std::max(prediction.covariance.trace() - along_variance, 0.0) / 2;
  return {std::clamp(kRangeInSigmas * std::sqrt(across_variance), kLeastRange.across_m, kMostRange.across_m),
          std::clamp(kRangeInSigmas * std::sqrt(along_variance), kLeastRange.along_m, kMostRange.along_m)};
}

bool Replaces(const Fit& found, const Fit& followed) {
  const double turn = TurnBetween(followed.placement.heading_rad, found.placement.heading_rad);
  return std::abs(turn) > kOtherHeadingRad || found.agreement > followed.agreement + kAgreementToSwitch;
}

}  // namespace

FrameTracker::FrameTracker(const Body& body, OutlineFitter fitter, std::optional<double> heading_rad)
    : body_(body), fitter_(std::move(fitter)), initial_heading_rad_(heading_rad.value_or(0)) {
  following_.mask.cells.reserve(kMaxGridSide * kMaxGridSide);
  if (!heading_rad) vote_.emplace();
}

void FrameTracker::Plan(const Segmenter& segmenter, VideoTime time, const PosedBody& posed,
                        const std::optional<Prediction>& given, FitBatch& batch) {
  time_ = time;
  prediction_ = starts_over_ ? std::nullopt : given;
  if (!vote_ && last_fix_ && time - *last_fix_ > kHeadingForgottenAfter) vote_.emplace();

  following_.mask.window = {};
  if (!prediction_) return;
  const SearchRange range = RangeFor(*prediction_, fitter_.camera());
  const Window window = fitter_.WindowAround(posed, prediction_->placement, range);
  if (window.empty()) return;
  following_.mask.Resize(window);
  fitter_.PlanToFollow(posed, prediction_->placement, range, &segmenter, following_, batch);
}

std::optional<Fix> FrameTracker::Conclude(const Segmenter& segmenter, const PosedBody& posed, Searching searching) {
  std::optional<Fix> fix;
  if (const Fit followed = mask().window.empty() ? Fit() : fitter_.Conclude(following_);
      followed.agreement >= kAgreementToFollow) {
    fix = Fix{time_, followed};
    last_fix_ = time_;
  }
  if (const std::optional<Fit> found = Search(segmenter, posed, searching);
      found && found->agreement >= kAgreementToFind) {
    if (vote_ && vote_->IsSettled()) vote_.reset();
    if (!fix || Replaces(*found, fix->fit)) {
      const bool is_other_person = prediction_ && time_ < probation_end_ &&
                                   (found->placement.centre - prediction_->placement.centre).norm() > kOtherPersonM;
      fix = Fix{time_, *found, true, std::exchange(starts_over_, false) || is_other_person};
      probation_end_ = time_ + kProbation;
      last_fix_ = time_;
    }
  }
  if (fix) {
    recent_agreement_ = std::lerp(recent_agreement_, fix->fit.agreement, fix->is_fresh_start ? 1 : 0.3);
    fix->is_tentative = !IsSure(time_);
  }
  return fix;
}

void FrameTracker::StartOver(double heading_rad) {
  starts_over_ = true;
  initial_heading_rad_ = heading_rad;
  vote_.reset();
  last_fix_.reset();
  last_search_.reset();
}

bool FrameTracker::IsSure(VideoTime time) const {
  return last_fix_ && (recent_agreement_ >= kPlainAgreement || (knows_heading() && time >= probation_end_));
}

bool FrameTracker::IsSearchDue() const {
  const bool is_lost = !last_fix_ || time_ - *last_fix_ > kLostAfter;
  return (is_lost || vote_ || time_ < probation_end_) && (!last_search_ || time_ - *last_search_ >= kSearchInterval);
}

std::optional<Fit> FrameTracker::Search(const Segmenter& segmenter, const PosedBody& posed, Searching searching) {
  if (vote_ && vote_->is_in_round()) return GoOnVoting(segmenter, posed, searching);
  if (searching == Searching::kOutOfTurn || !IsSearchDue()) return std::nullopt;
  last_search_ = time_;
  if (!vote_) return FindAt(prediction_ ? prediction_->placement.heading_rad : initial_heading_rad_, segmenter, posed);
  vote_->Begin(FindBlobs(segmenter, fitter_), posed);
  return vote_->is_in_round() ? GoOnVoting(segmenter, posed, searching) : std::nullopt;
}

std::optional<Fit> FrameTracker::GoOnVoting(const Segmenter& segmenter, const PosedBody& posed, Searching searching) {
  const Duration taken = searching == Searching::kAtOnce ? kLongestVote : std::min(time_ - *last_search_, kLongestVote);
  const auto due = static_cast<int>(HeadingVote::kHeadings * taken / kLongestVote);
  std::optional<Fit> fit =
      vote_->TryUpTo(std::max(due, vote_->tried() + kHeadingsPerFrame), body_, fitter_, kAgreementToFind);
  if (!fit || fit->agreement < kAgreementToFind || time_ == *last_search_) return fit;
  // The actor has moved since the frame that was voted on.
  return FindAt(vote_->LeadingHeadingRad(), segmenter, posed);
}

std::optional<Fit> FrameTracker::FindAt(double heading_rad, const Segmenter& segmenter, const PosedBody& posed) {
  const std::vector<Blob> blobs = FindBlobs(segmenter, fitter_);
  if (blobs.empty()) return std::nullopt;
  return FitToBlob(LikeliestBlob(blobs, body_, posed, heading_rad), body_, posed, heading_rad, fitter_);
}

}  // namespace driftless
