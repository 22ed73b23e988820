#pragma once

#include "calibration/camera.h"
#include "processing/report/actor_story.h"

namespace driftless::report {

// Each is an SVG element whose size has a bound that is independent of the take's length.

// The suit's and the fused path from above, with the camera.
std::string PathPlot(const ActorStory& story, const Camera& camera);
// Height, uncertainty, agreement, state and contacts over time.
std::string TimePlot(const ActorStory& story);

}  // namespace driftless::report
