#pragma once

#include <vector>

#include "formats/solved/solved_actor.h"
#include "motion/pose_status.h"

namespace driftless {

// What the status file, the CSV export and the report say of one frame of the BVH.
struct FrameRecord {
  int frame;
  double time_s, video_time_s;
  Eigen::Vector3d root, suit_root;  // The hips: on the stage, and where the suit had them in its own frame.
  PoseStatus status;
  double radius95_m;  // NaN while searching.
};

// For a leading rest pose, the status is a default one.
FrameRecord RecordOf(const SolvedActor& actor, int frame);
std::vector<FrameRecord> MotionRecords(const SolvedActor& actor);

}  // namespace driftless
