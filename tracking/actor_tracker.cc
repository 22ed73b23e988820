#include "tracking/actor_tracker.h"

#include "tracking/acquisition/delay_range.h"

namespace driftless {

ActorTracker::ActorTracker(Subject subject, std::span<const Camera> cameras, const Cues& cues,
                           const BackendMaker& make_backend)
    : subject_(std::move(subject)),
      window_(subject_.body, cameras, cues, subject_.belief),
      placer_(window_.problem().setting(), lesson()) {
  for (const Camera& camera : cameras)
    cameras_.push_back({{{camera, subject_.body, make_backend()}, subject_.key_color, subject_.heading_rad}});
  Reshape();
}

VideoTime ActorTracker::PoseTime(VideoTime frame_time) const {
  return subject_.offset.ToVideo(CorrectedTime(subject_.offset.ToSuit(frame_time - subject_.delay), placer_.applied()));
}

void ActorTracker::AddPose(SharedPose pose) {
  // No frame that is still to come can show an older pose.
  constexpr Duration kOldestShown = kMostDelay + std::chrono::seconds(1);
  const VideoTime time = pose->time;
  history_.Add(std::move(pose));
  AddPosesUpTo(time - kOldestShown);
  history_.ForgetBefore(time - kDelayHistory);
}

// With the first one after it, as a frame's pose lies between two.
void ActorTracker::AddPosesUpTo(VideoTime time) {
  const std::deque<SharedPose>& poses = history_.poses();
  if (poses.empty() || time < poses.front()->time) return;
  for (std::size_t index = history_.FirstAfter(added_); index < poses.size() && added_ < time; ++index) {
    const ReportedPose& pose = *poses[index];
    if (std::exchange(is_unreported_, true) && on_placed_) on_placed_();
    added_ = pose.time;
    if (pose.begins_epoch) epoch_start_ = pose.time;
    if (pose.doubts_heading) {
      ++heading_doubts_;
      for (CameraState& camera : cameras_) camera.frames.DoubtHeading();
    }
    placer_.Add(subject_.body, pose);
    if (window_.Add(placer_.moment())) TakeLesson();
  }
}

void ActorTracker::Flush() {
  AddPosesUpTo(VideoTime::max());
  if (std::exchange(is_unreported_, false) && on_placed_) on_placed_();
}

void ActorTracker::Expect(int camera, const Perception& perception) {
  camera_ = camera;
  frame_time_ = perception.frame().time - cameras_[camera].lateness.value_or(Duration());
  cameras_[camera].frames.fitter().Aim(perception.camera());
  fix_.reset();
  const VideoTime pose_time = PoseTime(frame_time_);
  covers_frame_ = cameras_[camera].lateness && history_.Covers(pose_time) && !IsOvertaken(pose_time);
  if (!covers_frame_) return;
  cameras_[camera].pose_time = pose_time;
  AddPosesUpTo(pose_time);
  history_.PoseAt(pose_time, posed_.parent_from_joint);
  subject_.body.CorrectAndApply(placer_.applied(), posed_);
  prediction_ = placer_.Predict(camera, pose_time);
  cameras_[camera].frames.SetRelieved(IsSeenElsewhere());
  covers_frame_ = !IsSeenElsewhere() || !IsOutOfView();
}

bool ActorTracker::IsOvertaken(VideoTime pose_time) const {
  return pose_time <= cameras_[camera_].pose_time ||
         std::ranges::any_of(cameras_, [&](const CameraState& it) { return it.pose_time > pose_time + kMostDisorder; });
}

bool ActorTracker::IsSeenElsewhere() const {
  return std::ranges::any_of(cameras_, [&](const CameraState& other) {
    return &other != &cameras_[camera_] && other.sure_time + 2 * kLostAfter > added_ && other.frames.knows_heading();
  });
}

const std::deque<Person>& ActorTracker::FindCandidates(Perception& perception) const {
  if (!IsSeenElsewhere()) return perception.FindPeople();
  const std::optional<Crop> crop = CropOf(placer_.posed(), placer_.Predict(camera_, added_)->placement,
                                          perception.camera(), frame_tracker().fitter().grids().max_radius_squared());
  if (crop && perception.camera().Shows(crop->centre) && !perception.finder().has_looked()) perception.Look(*crop);
  return perception.finder().seen();
}

bool ActorTracker::IsOutOfView() const {
  const SearchRange doubt{.across_m = 2 * std::sqrt(prediction_->covariance.trace())};
  return cameras_[camera_].frames.fitter().WindowAround(posed_, prediction_->placement, doubt).empty();
}

void ActorTracker::AddSpheres(std::vector<Sphere>& on_stage) const {
  constexpr double kTooVagueToHideM = 0.3;
  if (covers_frame_ && frame_tracker().IsSure(cameras_[camera_].pose_time) &&
      prediction_->covariance.trace() < kTooVagueToHideM * kTooVagueToHideM) {
    AddOnStage(posed_, prediction_->placement, on_stage);
  }
}

void ActorTracker::Foresee(Outlook& outlook) {
  if (covers_frame_ && !placer_.moment().sample.is_held)
    cameras_[camera_].frames.Foresee(frame_time_, cameras_[camera_].pose_time, posed_, prediction_, outlook);
}

void ActorTracker::Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch) {
  CameraState& camera = cameras_[camera_];
  camera.frames.fitter().SetOthers(others);
  if (covers_frame_ && !placer_.moment().sample.is_held)
    camera.frames.Plan(perception, camera.pose_time, posed_, prediction_, batch);
}

void ActorTracker::Conclude(Perception& perception) {
  if (!covers_frame_) return;
  CameraState& camera = cameras_[camera_];
  fix_ = placer_.moment().sample.is_held ? camera.frames.FollowHips(perception, camera.pose_time, posed_, prediction_)
                                         : camera.frames.Conclude(perception, posed_);
  // Where another camera holds the actor, a find is one more fix, or else somebody else.
  if (fix_ && fix_->is_fresh_start && IsSeenElsewhere()) {
    constexpr double kNearM = 0.5;
    fix_->is_fresh_start = fix_->is_other_person = false;
    const double apart_m = (fix_->fit.placement.centre - prediction_->placement.centre).norm();
    if (apart_m > kNearM + 2 * std::sqrt(prediction_->covariance.trace())) fix_.reset();
  }
  if (has_looked()) camera.fitted = fix_ ? std::optional(fix_->fit.placement) : std::nullopt;
}

void ActorTracker::Estimate(const CameraMove& move) {
  if (!fix_) return;
  CameraState& camera = cameras_[camera_];
  fix_->camera = camera_;
  if (!fix_->is_tentative) camera.sure_time = fix_->time;
  fix_->heading_doubts = heading_doubts_;
  if (fix_->is_other_person) Forget();
  window_.AddFix(*fix_, fix_->is_fresh_start ? std::nullopt : prediction_);
  placer_.Revise(window_.predictor(), *fix_);
  if (!fix_->is_fresh_start && fix_->time >= epoch_start_ && camera.frames.knows_heading() && CanTeach(*fix_) &&
      window_.WantsView()) {
    Learn(*fix_, move);
  }
}

void ActorTracker::Learn(const Fix& fix, const CameraMove& move) {
  FrameTracker& frames = cameras_[camera_].frames;
  View view{.camera = camera_,
            .clock_s = ToSeconds(subject_.offset.ToSuit(fix.time).time_since_epoch()),
            .mask = &frames.mask(),
            .others = frames.fitter().others(),
            .hips = HipsOf(subject_.body, posed_, fix.fit.placement),
            .move = move};
  // The clock that is applied to frames lags behind the problem's.
  const SuitTime told = subject_.offset.ToSuit(frame_time_ - subject_.delay);
  const VideoTime time = subject_.offset.ToVideo(CorrectedTime(told, problem().corrections()));
  view.age_s = ToSeconds(added_ - time);
  history_.PoseAt(time, view.pose);
  history_.PoseAt(std::max(time - View::kEarlier, epoch_start_), view.earlier);
  window_.AddView(view);
  TakeLesson();
}

Lesson ActorTracker::lesson() const {
  const Problem& problem = window_.problem();
  return {problem.corrections(), problem.fit_shifts(), problem.inexperience()};
}

void ActorTracker::TakeLesson() {
  placer_.Revise(window_.predictor(), lesson());
  Reshape();
}

void ActorTracker::Forget() {
  window_.Forget();
  placer_.Unlearn(lesson());
  Reshape();
}

void ActorTracker::Reshape() {
  subject_.body.Reshape(placer_.applied());
  shared_body_.reset();
  ++lessons_;
  for (CameraState& camera : cameras_) camera.frames.fitter().SetBody(subject_.body, problem().slack());
}

std::optional<Sight> ActorTracker::Show() {
  CameraState& camera = cameras_[camera_];
  const Mask& mask = camera.frames.mask();
  if (!covers_frame_ || (mask.window.empty() && !camera.fitted)) return std::nullopt;
  Sight sight{mask.window.empty() ? Mask() : mask};
  if (camera.fitted) sight.outline = camera.frames.fitter().Outline(posed_, *camera.fitted);
  return sight;
}

void ActorTracker::CarryForward(Placing& placing) {
  const std::deque<SharedPose>& poses = history_.poses();
  if (!shared_body_) shared_body_ = std::make_shared<const Body>(subject_.body);
  placing.body = shared_body_;
  placing.placer = placer_;
  placing.time = poses.back()->time;
  placing.revised.clear();
  placing.placer.ExpectFixesLate(placing.time - cameras_[camera_].pose_time);
  const std::size_t first = history_.FirstAfter(added_);
  for (std::size_t index = first - 1; index < poses.size(); ++index) {
    if (index >= first) placing.placer.Add(*shared_body_, *poses[index]);
    const Placed placed = placing.placer.Place();
    if (placed.status.state == TrackingState::kTracking)
      placing.revised.push_back({poses[index]->time, placed.placement.centre});
  }
}

void ActorTracker::StartOver(Duration delay, double heading_rad) {
  subject_.delay = delay;
  for (CameraState& camera : cameras_) {
    camera.frames.StartOver(heading_rad);
    camera.sure_time = VideoTime::min();
  }
  Forget();
}

void ActorTracker::CheckHeading(double heading_rad) {
  const std::optional<Prediction> believed = placer_.Predict(0, added_);
  if (!believed || std::abs(TurnBetween(believed->placement.heading_rad, heading_rad)) <= kOtherHeadingRad) return;
  for (CameraState& camera : cameras_) camera.frames.DoubtHeading();
}

}  // namespace driftless
