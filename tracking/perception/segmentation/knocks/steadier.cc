#include "tracking/perception/segmentation/knocks/steadier.h"

#include <numbers>

#include "tracking/perception/segmentation/knocks/turn_search.h"
#include "tracking/perception/segmentation/knocks/view_turner.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;
using Eigen::Quaterniond;

// Shares of the landmarks. People hide some; if the camera has also shifted, only those at one distance agree.
constexpr double kSupportToFollow = 0.3;
constexpr double kSupportToExplain = 0.6;
// A few landmarks are enough to see that nothing has happened.
constexpr std::size_t kGlanceStride = 3;

// The segmenter bears a trembling camera, and turning a frame blurs it a little.
constexpr double kLeastTurnPx = 0.6;
constexpr double kLeastChangePx = 0.3;
constexpr double kLeastReportedDeg = 0.1;

// A camera shakes for this long after a knock. Then every frame is searched, and later only now and then.
constexpr Duration kShaking = 700ms;
constexpr Duration kSearchInterval = 500ms;

double DegreesBetween(const Quaterniond& a, const Quaterniond& b) { return ToDegrees(a.angularDistance(b)); }

bool IsCorrectable(const Quaterniond& turn) {
  return DegreesBetween(turn, Quaterniond::Identity()) <= Steadier::kMostCorrectedDeg;
}

}  // namespace

struct Steadier::Reference {
  Frame stage;
  Landmarks landmarks;
  TurnSearch search;
};

Steadier::Steadier(const Camera& camera, const std::optional<Frame>& stage) : camera_(camera) {
  if (stage) {
    TryAsReference(stage->view());
  } else {
    next_try_ = VideoTime::min();
  }
}

Steadier::~Steadier() = default;

void Steadier::TryAsReference(const FrameView& picture) {
  Landmarks landmarks(camera_, picture.planes[0]);
  if (!landmarks.AreEnough()) return;
  reference_ =
      std::make_unique<Reference>(Frame(picture), std::move(landmarks), TurnSearch(camera_, picture.planes[0]));
}

FrameView Steadier::Steady(const FrameView& frame) {
  if (!reference_) {
    if (next_try_ && frame.time >= *next_try_) {
      TryAsReference(frame);
      next_try_ = frame.time + kSearchInterval;
    }
    return frame;
  }
  const TurnFit fit = Locate(frame);
  if (fit.support >= kSupportToFollow) {
    if (HasMoved(fit)) Follow(fit, frame);
    Report(fit, frame.time);
    lost_since_.reset();
  } else if (reference_->landmarks.CouldBeSeenIn(frame.planes[0])) {
    ReportLoss(frame.time);
  }
  return turner_ ? turner_->TurnBack(frame, reference_->stage.view()) : frame;
}

TurnFit Steadier::Locate(const FrameView& frame) {
  const PlaneView& luma = frame.planes[0];
  TurnFit followed = reference_->landmarks.Refine(luma, turned_from_calibrated_, kGlanceStride);
  if (followed.support < kSupportToExplain || HasMoved(followed))
    followed = reference_->landmarks.Refine(luma, turned_from_calibrated_);
  if (followed.support >= kSupportToExplain) {
    doubted_since_.reset();
    return followed;
  }
  if (!doubted_since_) doubted_since_ = frame.time;
  if (frame.time - *doubted_since_ > kShaking && frame.time - *last_search_ < kSearchInterval) return followed;
  last_search_ = frame.time;
  const TurnFit found = reference_->landmarks.Refine(luma, reference_->search.Find(luma));
  return found.support > followed.support ? found : followed;
}

void Steadier::Follow(const TurnFit& fit, const FrameView& frame) {
  const bool is_turned = PixelsBetween(fit.turned_from_calibrated, Quaterniond::Identity()) > kLeastTurnPx;
  const Quaterniond turn = is_turned ? fit.turned_from_calibrated : Quaterniond::Identity();
  turned_from_calibrated_ = turn;
  turner_ = is_turned && IsCorrectable(turn) ? std::make_unique<ViewTurner>(camera_, frame.encoding, turn) : nullptr;
}

// Movements in quick succession are one knock.
void Steadier::Report(const TurnFit& fit, VideoTime time) {
  const auto is_shaking = [&] { return !knocks_.empty() && time - last_movement_ <= kShaking; };
  if (DegreesBetween(turned_from_calibrated_, reported_) >= kLeastReportedDeg) {
    if (!is_shaking()) {
      knocks_.push_back({lost_since_.value_or(time)});
      before_knock_ = reported_;
    }
    Knock& knock = knocks_.back();
    knock.angle_deg = std::max(knock.angle_deg.value_or(0), DegreesBetween(turned_from_calibrated_, before_knock_));
    knock.is_corrected = false;
    reported_ = turned_from_calibrated_;
    last_movement_ = time;
  }
  if (is_shaking() && knocks_.back().angle_deg && fit.support >= kSupportToExplain && IsCorrectable(reported_))
    knocks_.back().is_corrected = true;
}

// Somebody who passes close to the lens hides the stage too, but not for long.
void Steadier::ReportLoss(VideoTime time) {
  if (!lost_since_) lost_since_ = time;
  if (time - *lost_since_ > kShaking && (knocks_.empty() || knocks_.back().time < *lost_since_))
    knocks_.push_back({*lost_since_});
}

bool Steadier::HasMoved(const TurnFit& fit) const {
  return PixelsBetween(fit.turned_from_calibrated, turned_from_calibrated_) >= kLeastChangePx;
}

double Steadier::PixelsBetween(const Quaterniond& a, const Quaterniond& b) const {
  return a.angularDistance(b) * camera_.fx;
}

}  // namespace driftless
