#pragma once

#include "processing/report/actor_story.h"

namespace driftless::report {

// Each is an SVG element whose size has a bound that is independent of the take's length.

// The suit's and the fused path from above, with the cameras.
std::string PathPlot(const ActorStory& story);
// Height, uncertainty, agreement, state and contacts over time.
std::string TimePlot(const ActorStory& story);

}  // namespace driftless::report
