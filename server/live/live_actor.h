#pragma once

#include "motion/feet/live_foot_lock.h"
#include "server/live/pose_smoother.h"
#include "server/live/suit_clock.h"
#include "server/live/traits.h"

namespace driftless {

inline constexpr int kMostPosesPerSecond = 1000;  // Of one actor.

// One actor's way from the suit to the outputs, for as long as the skeleton stays the same or only gains joints. It
// has no clock or thread.
class LiveActor {
 public:
  enum class Intake { kTaken, kOvertaken, kTooMany };

  // With no handover there is no camera, and poses pass through as they are. Throws InputError.
  LiveActor(const SharedRig& rig, const Traits& traits, const TrackingConfig& tracking,
            std::shared_ptr<Handover> handover);

  const SharedRig& given_rig() const { return given_rig_; }
  // Another that begins with the same skeleton. Its further joints pass by the tracking, which goes on.
  void SetGivenRig(SharedRig rig);
  const SuitRecording& sized_suit() const { return suit_; }  // With no frames.
  double rate() const { return 1 / clock_.usual_step_s(); }

  bool is_held() const { return placer_ && placer_->is_held(); }  // The suit is frozen or garbled.

  Intake Add(ActorPose actor, VideoTime arrival);
  const PoseTiming& timing() const { return timing_; }  // Of the pose that was taken last.
  // The next pose that is due, stamped with its time on the server's clock. After a silence, all are.
  std::optional<ActorPose> Take(bool is_silent);
  const Rigid3d& suit_from_hips() const { return suit_from_hips_; }  // Of that pose, before it was placed.

 private:
  SharedRig given_rig_;
  double size_factor_;
  SharedRig rig_;
  SuitRecording suit_;
  SuitClockMap clock_;
  PoseTiming timing_;
  VideoTime paid_until_ = VideoTime::min();  // Each pose costs the time between two at the highest rate.
  std::optional<LivePlacer> placer_;
  PoseSmoother smoother_;
  LiveFootLock feet_;
  Pose unlocked_;
  std::vector<Grip> grips_;
  Rigid3d suit_from_hips_;
};

}  // namespace driftless
