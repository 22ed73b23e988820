#pragma once

#include "server/calibrate/sources.h"

namespace driftless {

// Watches a live camera, and says on standard error what to show it next. Ends when the lens needs no more, when Enter
// is pressed on a terminal, or when the time is up.
void CoachLens(const Sources& sources, Sightings& sightings);

}  // namespace driftless
