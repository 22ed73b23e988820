#pragma once

#include "motion/suit_recording.h"
#include "tracking/body/pose_history.h"

namespace driftless {

// A live suit's last poses as a recording, which a video can be searched for.
struct RecentMotion {
  // From about `earliest`, or from the suit's last restart. `skeleton` needs no frames, and the history a pose.
  RecentMotion(SuitRecording skeleton, const PoseHistory& history, VideoTime earliest);

  SuitRecording suit;
  VideoTime start;
};

// Whether the newest poses move enough to tell their time, and may be those of a frame of `now`.
bool IsMoving(const Humanoid& humanoid, const PoseHistory& history, VideoTime now);

}  // namespace driftless
