#include "server/live/live_feed.h"

namespace driftless {
namespace {

// Carrying forward costs the same for each pose, so with a very late camera it is done after only some frames.
constexpr std::size_t kCarriedPerFrame = 64;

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

LiveFeed::LiveFeed(const Enrolment& enrolment, Duration delay, Tracker& tracker)
    : suit_(enrolment.suit),
      handover_(enrolment.handover),
      tracker_(tracker),
      actor_(tracker.Enrol(LiveSubject(enrolment, delay))),
      search_(suit_.humanoid) {}

void LiveFeed::Collect() {
  handover_->TakePoses(arrivals_);
  for (SharedPose& pose : arrivals_) {
    if (pose->begins_epoch) search_.Restart();
    actor_.AddPose(std::move(pose));
  }
}

std::optional<VideoTime> LiveFeed::newest_pose() const {
  const std::deque<SharedPose>& poses = actor_.history().poses();
  return poses.empty() ? std::nullopt : std::optional(poses.back()->time);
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

void LiveFeed::WatchDelay(Perception& perception) {
  if (!actor_.frame_tracker().is_away())
    search_.Watch(perception, tracker_.cameras().front(), perception.frame().time, actor_.history());
}

std::optional<DelayQuestion> LiveFeed::TakeQuestion() {
  std::optional<std::vector<KeyFrame>> key_frames = search_.TakeKeyFrames();
  if (!key_frames) return std::nullopt;
  return DelayQuestion{suit_, std::move(*key_frames), actor_.history(), delay()};
}

void LiveFeed::Conclude(const DelayAnswer& answer) {
  if (!search_.Conclude(answer)) return;
  if (answer.kind == DelayAnswer::Kind::kAnother) actor_.StartOver(answer.delay, answer.heading_rad);
  if (answer.kind == DelayAnswer::Kind::kAsBelieved) actor_.CheckHeading(answer.heading_rad);
}

}  // namespace driftless
