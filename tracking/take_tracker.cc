#include "tracking/take_tracker.h"

namespace driftless {
namespace {

// The corrections come in steps, and reach the poses over about this long.
constexpr double kCorrectionLagS = 0.25;

}  // namespace

TakeTracker::TakeTracker(const Performance& performance, const TakeOptions& options,
                         std::unique_ptr<ChamferBackend> backend, std::optional<double> heading_rad,
                         bool keeps_sightings)
    : performance_(performance),
      options_(options),
      frame_tracker_(performance_.body(), {options.camera, performance_.body(), std::move(backend)}, heading_rad),
      root_filter_(options.ForFusion()),
      calibrator_(performance, options.camera, options.belief),
      next_frame_(performance.suit().first_motion_frame) {
  if (!keeps_sightings) clip_.emplace(performance.suit());
  performance_.corrections(0) = calibrator_.corrections();
  performance_.Reshape(calibrator_.corrections());
  frame_tracker_.fitter().SetBody(performance_.body(), 1);
}

SuitTime TakeTracker::PoseTime(VideoTime time) const {
  return CorrectedTime(options_.offset.ToSuit(time), performance_.corrections(calibrator_.epoch()));
}

void TakeTracker::AdvanceTo(VideoTime time) {
  frame_time_ = time;
  const SuitTime pose_time = PoseTime(time);
  covers_frame_ = performance_.Covers(pose_time) && pose_time <= performance_.end() &&
                  options_.offset.ToVideo(pose_time) > tracked_time_;
  if (!covers_frame_) return;
  tracked_time_ = options_.offset.ToVideo(pose_time);
  AddSamplesUpTo(pose_time);
  performance_.PoseAt(pose_time, posed_);
}

// A frame's pose lies between two samples, so the later one must have come. That sample is placed after the frame.
void TakeTracker::AddSamplesUpTo(SuitTime time) {
  const SuitRecording& suit = performance_.suit();
  for (; next_frame_ < suit.clip.frame_count(); ++next_frame_) {
    const bool has_sample = next_frame_ > suit.first_motion_frame;
    if (has_sample && suit.clip.TimeOf(next_frame_ - 1) >= time) break;
    if (has_sample && clip_) placed_.push_back(root_filter_.Place());
    AddSample(next_frame_);
  }
}

void TakeTracker::AddSample(int frame) {
  const Clip& clip = performance_.suit().clip;
  const int epoch = performance_.EpochAt(clip.TimeOf(frame));
  Corrections& applied = performance_.corrections(epoch);
  if (epoch != calibrator_.epoch()) {
    applied = performance_.corrections(calibrator_.epoch());
    applied.mountings().setZero();
    calibrator_.BeginEpoch(epoch);
  }
  applied.values +=
      std::min(clip.frame_time_s() / kCorrectionLagS, 1.0) * (calibrator_.corrections().values - applied.values);
  root_filter_.AddSample(sampler_.Sample(performance_, options_.offset, frame));
  if (clip_) clip_->Add(performance_.body(), sampler_.posed());
}

void TakeTracker::AddSpheres(std::vector<Sphere>& on_stage) const {
  if (!covers_frame_ || !frame_tracker_.IsSure(tracked_time_)) return;
  const Prediction prediction = *root_filter_.Predict(tracked_time_);
  if (prediction.covariance.trace() < kTooVagueToHideM * kTooVagueToHideM)
    AddOnStage(posed_, prediction.placement, on_stage);
}

void TakeTracker::Track(const Segmenter& segmenter, std::span<const Sphere> others) {
  if (!covers_frame_) return;
  ++frames_;
  frame_tracker_.fitter().SetOthers(others);
  const std::optional<Fix> fix =
      frame_tracker_.Track(segmenter, tracked_time_, posed_, root_filter_.Predict(tracked_time_));
  if (!clip_) {
    // A search's fix lies outside the mask around the prediction.
    const bool has_mask = !frame_tracker_.mask().window.empty() && !(fix && fix->is_fresh_start);
    sightings_.push_back({frame_time_, has_mask ? PackedMask(frame_tracker_.mask()) : PackedMask(), fix});
  }
  if (!fix) return;
  root_filter_.AddFix(*fix);
  fixes_.push_back(*fix);
  Learn(*fix, others);
}

Window TakeTracker::window() const {
  return covers_frame_ && has_fix() && fixes_.back().time == tracked_time_ ? frame_tracker_.mask().window : Window();
}

void TakeTracker::Learn(const Fix& fix, std::span<const Sphere> others) {
  const SuitTime time = options_.offset.ToSuit(frame_time_);
  if (fix.is_other_person) calibrator_.ForgetViewsSince(last_fresh_start_);
  if (fix.is_fresh_start) last_fresh_start_ = time;
  if (fix.is_fresh_start || !frame_tracker_.knows_heading() || !calibrator_.Wants(time, fix.fit.agreement)) return;
  calibrator_.Add({time, PackedMask(frame_tracker_.mask()), fix.fit.placement, {others.begin(), others.end()}}, posed_);
  calibrator_.Improve();
  performance_.Reshape(performance_.corrections(calibrator_.epoch()));
  frame_tracker_.fitter().SetBody(performance_.body(), calibrator_.Slack());
}

Solution TakeTracker::Finish(double smoothing_s) {
  AddSamplesUpTo(SuitTime::max());
  placed_.push_back(root_filter_.Place());
  Solution solution{performance_, calibrator_.Sigmas(), CorrectedOffset(options_.offset, calibrator_.corrections()),
                    std::move(*clip_).PlaceOnStage(placed_, smoothing_s, 0),
                    Summarise(performance_, options_.offset, fixes_, frames_)};
  solution.sigmas[Corrections::kScale] = root_filter_.ScaleSigma();
  ApplyScale(placed_.back().scale, solution.performance);
  return solution;
}

}  // namespace driftless
