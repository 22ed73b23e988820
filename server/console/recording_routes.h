#pragma once

#include "server/http/route.h"
#include "server/live/supervisor.h"

namespace driftless::console {

// Those under "Recording" in docs/api.md. `supervisor` must outlive them.
http::Routes RecordingRoutes(Supervisor& supervisor);

}  // namespace driftless::console
