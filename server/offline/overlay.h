#pragma once

#include <span>

#include "drivers/cameras/video_writer.h"
#include "server/offline/footage.h"
#include "tracking/body/performance.h"

namespace driftless {

struct SolvedActor {
  const Performance* performance;
  TimeOffset offset;
  std::vector<Placement> path;  // For each frame of motion.
};

// The footage with each actor's outline drawn where the result puts it.
void WriteOverlay(Footage& footage, std::span<const SolvedActor> actors, const BackendMaker& make_backend,
                  VideoWriter& writer);

}  // namespace driftless
