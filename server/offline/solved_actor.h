#pragma once

#include <string>
#include <vector>

#include "motion/pose_status.h"
#include "server/offline/finding.h"
#include "tracking/body/performance.h"

namespace driftless {

// One actor's result. The two lists have an entry for each frame of motion.
struct SolvedActor {
  std::string name;
  const Performance* performance;  // As calibrated. Its suit() is the recording as it came.
  TimeOffset offset;
  std::vector<Placement> path;
  std::vector<PoseStatus> statuses;
  Clip clip;                      // As it is written: on the stage, in metres, with any leading rest pose.
  std::vector<Finding> findings;  // What was calibrated, and warnings.
};

}  // namespace driftless
