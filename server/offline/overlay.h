#pragma once

#include <span>

#include "drivers/cameras/video_writer.h"
#include "server/offline/footage.h"
#include "server/offline/solved_actor.h"

namespace driftless {

// The footage with each actor's outline drawn where the result puts it.
void WriteOverlay(Footage& footage, std::span<const SolvedActor> actors, const BackendMaker& make_backend,
                  VideoWriter& writer);

}  // namespace driftless
