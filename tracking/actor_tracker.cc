#include "tracking/actor_tracker.h"

namespace driftless {

ActorTracker::ActorTracker(const Body& body, const TrackerOptions& options, std::unique_ptr<ChamferBackend> backend,
                           std::optional<double> heading_rad)
    : body_(body),
      options_(options),
      frame_tracker_({options.camera, body_, std::move(backend)}, options.key_color, heading_rad),
      calibrator_(body, options.camera, options.belief),
      placer_(calibrator_.corrections(), options.ForFusion()) {
  Reshape();
}

SuitTime ActorTracker::PoseTime(VideoTime frame_time) const {
  return CorrectedTime(options_.offset.ToSuit(frame_time), placer_.applied());
}

void ActorTracker::AddPose(const ReportedPose& reported) {
  if (reported.begins_epoch) {
    epoch_start_ = reported.time;
    calibrator_.BeginEpoch();
    placer_.AimAt(calibrator_.corrections());
  }
  is_pose_held_ = reported.is_held;
  if (reported.doubts_heading) {
    ++heading_doubts_;
    frame_tracker_.DoubtHeading();
  }
  placer_.Add(body_, reported);
}

void ActorTracker::Expect(VideoTime frame_time, SuitTime pose_time, const PoseLookup& poses) {
  frame_time_ = frame_time;
  tracked_time_ = options_.offset.ToVideo(pose_time);
  poses(pose_time, posed_.parent_from_joint);
  body_.CorrectAndApply(placer_.applied(), posed_);
}

void ActorTracker::AddSpheres(std::vector<Sphere>& on_stage) const {
  if (!frame_tracker_.IsSure(tracked_time_)) return;
  const Prediction prediction = *placer_.filter().Predict(tracked_time_);
  if (prediction.covariance.trace() < kTooVagueToHideM * kTooVagueToHideM)
    AddOnStage(posed_, prediction.placement, on_stage);
}

void ActorTracker::Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch) {
  frame_tracker_.fitter().SetOthers(others);
  if (!is_pose_held_)
    frame_tracker_.Plan(perception, tracked_time_, posed_, placer_.filter().Predict(tracked_time_), batch);
}

std::optional<Fix> ActorTracker::Conclude(Perception& perception, const std::function<PoseLookup()>& keep_poses) {
  std::optional<Fix> fix = is_pose_held_ ? frame_tracker_.FollowHips(perception, tracked_time_, posed_,
                                                                     placer_.filter().Predict(tracked_time_))
                                         : frame_tracker_.Conclude(perception, posed_);
  if (!fix) return fix;
  fix->heading_doubts = heading_doubts_;
  placer_.filter().AddFix(*fix);
  Learn(*fix, keep_poses);
  return fix;
}

void ActorTracker::Learn(const Fix& fix, const std::function<PoseLookup()>& keep_poses) {
  const SuitTime time = options_.offset.ToSuit(frame_time_);
  if (fix.is_other_person) {
    calibrator_.ForgetViewsSince(last_fresh_start_);
    placer_.AimAt(calibrator_.corrections());
  }
  if (fix.is_fresh_start) last_fresh_start_ = time;
  if (fix.is_fresh_start || !fix.is_taught || fix.time < epoch_start_ || !frame_tracker_.knows_heading() ||
      !calibrator_.Wants(time, fix.fit.agreement)) {
    return;
  }
  const std::span others = frame_tracker_.fitter().others();
  calibrator_.Add(
      {time, keep_poses(), PackedMask(frame_tracker_.mask()), fix.fit.placement, {others.begin(), others.end()}},
      posed_);
  calibrator_.Improve();
  placer_.AimAt(calibrator_.corrections());
  Reshape();
}

void ActorTracker::Reshape() {
  body_.Reshape(placer_.applied());
  ++reshapings_;
  frame_tracker_.fitter().SetBody(body_, calibrator_.Slack());
}

void ActorTracker::StartOver(double heading_rad) {
  frame_tracker_.StartOver(heading_rad);
  calibrator_.ForgetViewsSince(SuitTime::min());
  placer_.LeapTo(calibrator_.corrections());
  Reshape();
}

void ActorTracker::UseBackend(std::unique_ptr<ChamferBackend> backend) {
  frame_tracker_.fitter() = OutlineFitter(options_.camera, body_, std::move(backend));
  Reshape();
}

}  // namespace driftless
