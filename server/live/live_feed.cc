#include "server/live/live_feed.h"

namespace driftless {
namespace {

// Carrying forward costs the same for each pose, so with a very late camera it is done after only some frames.
constexpr std::size_t kCarriedPerFrame = 64;
constexpr Duration kLongestTurn = std::chrono::seconds(3);

Subject LiveSubject(const Enrolment& enrolment, Duration delay) {
  Body body(enrolment.suit, CoverageOf(enrolment.key_color.has_value()));
  Belief belief = UsualBelief(body, {}, false);
  belief.sigmas[Corrections::kDelay] = kNoise.live_clock_delay_s;
  belief.sigmas[Corrections::kDrift] = 0;  // The suit's clock has been mapped onto the server's.
  if (enrolment.profile) ApplyProfile(*enrolment.profile, enrolment.suit, body, belief);
  if (enrolment.height_m) ApplyHeight(*enrolment.height_m, belief);
  return {.body = std::move(body), .belief = std::move(belief), .key_color = enrolment.key_color, .delay = delay};
}

}  // namespace

LiveFeed::LiveFeed(const Enrolment& enrolment, std::span<const CameraDelay> delays, Tracker& tracker)
    : suit_(enrolment.suit),
      handover_(enrolment.handover),
      tracker_(tracker),
      actor_(tracker.Enrol(LiveSubject(enrolment, delays.front().delay))) {
  for (const auto& [delay, is_timed] : delays)
    cameras_.push_back({DelaySearch(suit_.humanoid, is_timed), delay - delays.front().delay, is_timed});
}

void LiveFeed::Collect() {
  handover_->TakePoses(arrivals_);
  for (SharedPose& pose : arrivals_) {
    for (int camera = 0; pose->begins_epoch && camera < std::ssize(cameras_); ++camera) DoubtDelay(camera);
    actor_.AddPose(std::move(pose));
  }
}

std::optional<VideoTime> LiveFeed::newest_pose() const {
  const std::deque<SharedPose>& poses = actor_.history().poses();
  return poses.empty() ? std::nullopt : std::optional(poses.back()->time);
}

void LiveFeed::Admit(int camera, bool is_admitted) {
  actor_.SetLateness(camera, is_admitted ? std::optional(cameras_[camera].lateness) : std::nullopt);
}

void LiveFeed::Publish() {
  if (!actor_.fix()) return;
  Collect();
  carrying_credit_ += kCarriedPerFrame;
  if (carrying_credit_ < actor_.waiting_poses()) return;
  carrying_credit_ = 0;
  std::unique_ptr<Placing> placing = handover_->TakeSpare();
  if (!placing) placing = std::make_unique<Placing>(Placing{.placer = actor_.placer()});
  placing->revised.reserve(2 * kCarriedPerFrame);
  actor_.CarryForward(*placing);
  handover_->Give(std::move(placing));
}

void LiveFeed::WatchDelay(int camera, Perception& perception) {
  DelaySearch& search = cameras_[camera].search;
  const VideoTime time = perception.frame().time;
  if (actor_.frame_tracker().is_away()) return;
  if (search.IsGathering(time) && camera != gathering_camera_) {
    if (time < turn_end_ && cameras_[gathering_camera_].search.IsGathering(time)) return;
    gathering_camera_ = camera;
    turn_end_ = time + kLongestTurn;
  }
  search.Watch(perception, actor_.history(), [&]() -> const auto& { return actor_.FindCandidates(perception); });
}

std::optional<DelayQuestion> LiveFeed::TakeQuestion(int camera) {
  std::optional<std::vector<KeyFrame>> key_frames = cameras_[camera].search.TakeKeyFrames();
  if (!key_frames) return std::nullopt;
  return DelayQuestion{suit_, std::move(*key_frames), actor_.history(), delay(camera)};
}

void LiveFeed::Conclude(int camera, const DelayAnswer& answer) {
  CameraClock& clock = cameras_[camera];
  if (!clock.search.Conclude(answer) || answer.kind == DelayAnswer::Kind::kUnclear) return;
  const bool is_timed_by_another =
      std::ranges::any_of(cameras_, [&](const CameraClock& it) { return it.is_timed && &it != &clock; });
  const bool is_another = answer.kind == DelayAnswer::Kind::kAnother;
  if (is_timed_by_another) {
    if (is_another || !clock.is_timed) clock.lateness += answer.delay - delay(camera);
  } else if (is_another) {
    actor_.StartOver(answer.delay - clock.lateness, answer.heading_rad);
  } else {
    actor_.CheckHeading(answer.heading_rad);
  }
  clock.is_timed = true;
}

}  // namespace driftless
