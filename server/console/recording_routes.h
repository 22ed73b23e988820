#pragma once

#include "server/http/route.h"
#include "server/live/station.h"

namespace driftless::console {

// Those under "Recording" in docs/api.md. `station` must outlive them.
http::Routes RecordingRoutes(Station& station);

}  // namespace driftless::console
