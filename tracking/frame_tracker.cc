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
  mask_.cells.reserve(kMaxGridSide * kMaxGridSide);
  if (!heading_rad) vote_.emplace();
}

std::optional<Fix> FrameTracker::Track(const Segmenter& segmenter, VideoTime time, const PosedBody& posed,
                                       const std::optional<Prediction>& given, Searching searching) {
  const std::optional<Prediction> prediction = starts_over_ ? std::nullopt : given;
  if (!vote_ && last_fix_ && time - *last_fix_ > kHeadingForgottenAfter) vote_.emplace();

  mask_.window = {};
  std::optional<Fix> fix;
  if (const auto followed = prediction ? Follow(segmenter, posed, *prediction) : std::nullopt) {
    fix = Fix{time, *followed};
    last_fix_ = time;
  }
  if (searching == Searching::kIfDue && IsSearchDue(time)) {
    last_search_ = time;
    const auto found = Search(segmenter, posed, prediction ? prediction->placement.heading_rad : initial_heading_rad_);
    if (found && (!fix || Replaces(*found, fix->fit))) {
      const bool is_other_person = prediction && time < probation_end_ &&
                                   (found->placement.centre - prediction->placement.centre).norm() > kOtherPersonM;
      fix = Fix{time, *found, true, std::exchange(starts_over_, false) || is_other_person};
      probation_end_ = time + kProbation;
      last_fix_ = time;
    }
  }
  if (fix) {
    recent_agreement_ = std::lerp(recent_agreement_, fix->fit.agreement, fix->is_fresh_start ? 1 : 0.3);
    fix->is_tentative = !IsSure(time);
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

bool FrameTracker::IsSearchDue(VideoTime time) const {
  const bool is_lost = !last_fix_ || time - *last_fix_ > kLostAfter;
  return (is_lost || vote_ || time < probation_end_) && (!last_search_ || time - *last_search_ >= kSearchInterval);
}

std::optional<Fit> FrameTracker::Follow(const Segmenter& segmenter, const PosedBody& posed,
                                        const Prediction& prediction) {
  const SearchRange range = RangeFor(prediction, fitter_.camera());
  const Window window = fitter_.WindowAround(posed, prediction.placement, range);
  if (window.empty()) return std::nullopt;
  segmenter.Segment(window, mask_);
  fitter_.SetMask(mask_);
  const Fit fit = fitter_.Follow(posed, prediction.placement, range);
  return fit.agreement >= kAgreementToFollow ? std::optional(fit) : std::nullopt;
}

std::optional<Fit> FrameTracker::Search(const Segmenter& segmenter, const PosedBody& posed, double heading_rad) {
  const std::vector<Blob> blobs = FindBlobs(segmenter, fitter_);
  if (blobs.empty()) return std::nullopt;
  Fit fit = vote_ ? vote_->Add(blobs, body_, posed, fitter_, kAgreementToFind)
                  : FitToBlob(LikeliestBlob(blobs, body_, posed, heading_rad), body_, posed, heading_rad, fitter_);
  if (fit.agreement < kAgreementToFind) return std::nullopt;
  if (vote_ && vote_->IsSettled()) vote_.reset();
  return fit;
}

}  // namespace driftless
