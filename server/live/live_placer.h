#pragma once

#include "server/live/handover.h"
#include "tracking/body/suit_screen.h"

namespace driftless {

struct PoseTiming {
  VideoTime time;
  double step_s = 0;           // Since the pose before, by the suit's clock, or 0 for the first.
  bool follows_break = false;  // The suit has restarted, or was long silent.
};

// The fast half of one live actor: places each pose at once, by the newest placing that the slow half has given.
class LivePlacer {
 public:
  // The skeleton's root is the hips.
  LivePlacer(const SuitRecording& suit, std::shared_ptr<Handover> handover);

  // Moves a pose from the suit's frame onto the stage, and corrects its rotations. Until the actor has been found, it
  // stays as it is. A bad pose is first replaced by the last good one. Times must increase.
  Placed Place(const PoseTiming& timing, Pose& pose);
  // Better places for recent poses, once a frame of their time has been tracked.
  // Each is given once, and is valid until the next pose.
  std::span<const PathPoint> TakeRevisions();
  // Whether the suit is frozen or garbled, as of the newest pose.
  bool is_held() const { return !recent_.poses().empty() && recent_.poses().back()->is_held; }

 private:
  SharedPose Report(const PoseTiming& timing, Pose& pose);
  void Adopt(std::unique_ptr<Placing> placing);

  Skeleton skeleton_;
  std::shared_ptr<Handover> handover_;
  SuitScreen screen_;
  Pose suit_from_joint_, last_good_;
  std::vector<SharedPose> unsent_;
  PoseHistory recent_;
  std::unique_ptr<Placing> placing_, spent_;
  bool has_revisions_ = false;
};

}  // namespace driftless
