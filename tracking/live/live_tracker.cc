#include "tracking/live/live_tracker.h"

#include "tracking/live/delay_range.h"

namespace driftless {
namespace {

constexpr double kLiveDelaySigmaS = 0.05;
// Over a day's work, sensors slip and clothes change.
constexpr Duration kViewMemory = std::chrono::minutes(5);
// No frame that is still to come can show an older pose.
constexpr Duration kOldestShown = kMostDelay + std::chrono::seconds(1);
// Carrying forward costs the same for each pose, so with a very late camera it is done after only some frames.
constexpr std::size_t kCarriedPerFrame = 64;

Belief LiveBelief(const Subject& subject, const Body& body) {
  Belief belief = UsualBelief(body, {}, false);
  belief.sigmas[Corrections::kDelay] = kLiveDelaySigmaS;
  belief.sigmas[Corrections::kDrift] = 0;  // The suit's clock has been mapped onto the server's.
  if (subject.profile) ApplyProfile(*subject.profile, subject.suit, body, belief);
  if (subject.height_m) ApplyHeight(*subject.height_m, belief);
  return belief;
}

}  // namespace

LiveTracker::LiveTracker(Subject subject, const Camera& camera, Duration delay, std::unique_ptr<ChamferBackend> backend,
                         std::shared_ptr<Handover> handover)
    : LiveTracker(std::move(subject), Body(subject.suit, CoverageOf(subject.key_color.has_value())), camera, delay,
                  std::move(backend), std::move(handover)) {}

LiveTracker::LiveTracker(Subject&& subject, const Body& body, const Camera& camera, Duration delay,
                         std::unique_ptr<ChamferBackend> backend, std::shared_ptr<Handover> handover)
    : subject_(std::move(subject)),
      handover_(std::move(handover)),
      tracker_(body, {camera, kSameClock, LiveBelief(subject_, body), {}, subject_.key_color}, std::move(backend),
               std::nullopt),
      search_(subject_.suit.humanoid),
      coarse_delay_(delay) {}

void LiveTracker::Collect() {
  handover_->TakePoses(arrivals_);
  for (SharedPose& pose : arrivals_) history_.Add(std::move(pose));
  const std::optional<VideoTime> newest = newest_pose();
  if (!newest) return;
  AddPosesUpTo(*newest - kOldestShown);
  history_.ForgetBefore(*newest - DelaySearch::kHistory);
}

std::optional<VideoTime> LiveTracker::newest_pose() const {
  return history_.poses().empty() ? std::nullopt : std::optional(history_.poses().back()->time);
}

Duration LiveTracker::delay() const {
  return coarse_delay_ - FromSeconds(tracker_.placer().applied().values[Corrections::kDelay]);
}

// With the first one after it, as a frame's pose lies between two.
void LiveTracker::AddPosesUpTo(VideoTime time) {
  const std::deque<SharedPose>& poses = history_.poses();
  if (time < poses.front()->time) return;
  for (std::size_t index = history_.FirstAfter(added_); index < poses.size() && added_ < time; ++index) {
    added_ = poses[index]->time;
    tracker_.AddPose(*poses[index]);
    if (!poses[index]->begins_epoch) continue;
    tracker_.frame_tracker().DoubtHeading();
    search_.Restart();
  }
}

void LiveTracker::Expect(VideoTime frame_time) {
  frame_time_ = frame_time;
  const VideoTime time = frame_time - coarse_delay_;
  const SuitTime pose_time = tracker_.PoseTime(time);
  pose_time_ = kSameClock.ToVideo(pose_time);
  covers_frame_ = history_.Covers(pose_time_) && tracker_.IsAhead(time);
  if (!covers_frame_) return;
  AddPosesUpTo(pose_time_);
  tracker_.Expect(time, pose_time, [&](SuitTime, Pose& pose) { history_.PoseAt(pose_time_, pose); });
}

void LiveTracker::AddSpheres(std::vector<Sphere>& on_stage) const {
  if (covers_frame_) tracker_.AddSpheres(on_stage);
}

void LiveTracker::Plan(Perception& perception, std::span<const Sphere> others, FitBatch& batch) {
  if (covers_frame_) tracker_.Plan(perception, others, batch);
}

void LiveTracker::Conclude(Perception& perception) {
  tracker_.calibrator().ForgetViewsBefore(kSameClock.ToSuit(pose_time_ - kViewMemory));
  const auto keep_poses = [&] { return history_.Keep(pose_time_); };
  const std::optional<Fix> fix = covers_frame_ ? tracker_.Conclude(perception, keep_poses) : std::nullopt;
  if (!tracker_.frame_tracker().skips_frame()) fitted_ = fix ? std::optional(fix->fit.placement) : std::nullopt;
  if (fix) Publish();
  if (!tracker_.frame_tracker().is_away()) search_.Watch(perception, tracker_.options().camera, frame_time_, history_);
}

std::optional<Sight> LiveTracker::Show() {
  const Mask& mask = tracker_.frame_tracker().mask();
  if (!covers_frame_ || (mask.window.empty() && !fitted_)) return std::nullopt;
  Sight sight{mask.window.empty() ? Mask() : mask};
  if (fitted_) sight.outline = tracker_.Outline(*fitted_);
  return sight;
}

void LiveTracker::Publish() {
  Collect();
  const std::deque<SharedPose>& poses = history_.poses();
  const std::size_t first = history_.FirstAfter(added_);
  carrying_credit_ += kCarriedPerFrame;
  if (carrying_credit_ < poses.size() - first) return;
  carrying_credit_ = 0;

  if (published_reshapings_ != tracker_.reshapings()) published_body_ = std::make_shared<const Body>(tracker_.body());
  published_reshapings_ = tracker_.reshapings();
  const VideoTime newest = poses.back()->time;
  std::unique_ptr<Placing> placing = handover_->TakeSpare();
  if (!placing) placing = std::make_unique<Placing>(Placing{.placer = tracker_.placer()});
  placing->body = published_body_;
  placing->placer = tracker_.placer();
  placing->time = newest;
  placing->revised.clear();
  placing->revised.reserve(2 * kCarriedPerFrame);
  placing->placer.filter().ExpectFixesLate(newest - pose_time_);
  for (std::size_t index = first - 1; index < poses.size(); ++index) {
    if (index >= first) placing->placer.Add(*published_body_, *poses[index]);
    const Placed placed = placing->placer.filter().Place();
    if (placed.status.state == TrackingState::kTracking)
      placing->revised.push_back({poses[index]->time, placed.placement.centre});
  }
  handover_->Give(std::move(placing));
}

std::optional<DelayQuestion> LiveTracker::TakeQuestion() {
  std::optional<std::vector<KeyFrame>> key_frames = search_.TakeKeyFrames();
  if (!key_frames) return std::nullopt;
  DelayQuestion question{subject_.suit, std::move(*key_frames), {}, delay()};
  for (const SharedPose& pose : history_.poses()) question.history.Add(pose);
  return question;
}

void LiveTracker::Conclude(const DelayAnswer& answer) {
  if (!search_.Conclude(answer) || answer.kind == DelayAnswer::Kind::kUnclear) return;
  if (answer.kind == DelayAnswer::Kind::kAnother) {
    tracker_.StartOver(answer.heading_rad);
    coarse_delay_ += answer.delay - delay();
    return;
  }
  const std::optional<Prediction> believed = tracker_.placer().filter().Predict(added_);
  if (believed && std::abs(TurnBetween(believed->placement.heading_rad, answer.heading_rad)) > kOtherHeadingRad)
    tracker_.frame_tracker().DoubtHeading();
}

}  // namespace driftless
