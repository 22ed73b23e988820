#pragma once

#include "processing/report/stretches.h"

namespace driftless::report {

// What every part of the report needs of one actor, who must have a frame of motion and outlive it.
struct ActorStory {
  explicit ActorStory(const SolvedActor& solved);

  const SolvedActor& actor;
  std::vector<FrameRecord> records;
  std::vector<Stretch> stretches;
  std::vector<bool> distrusted;  // For each record.
  int start = 0;                 // The first record that is tracked, if any is.
  // The suit's own root, moved and turned so that it is the fused one at `start`.
  std::vector<Eigen::Vector3d> suit_path;
};

}  // namespace driftless::report
