#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "simulation/figure.h"
#include "simulation/performance.h"
#include "simulation/studio.h"

namespace driftless::simulation {

// The part of a picture that differs from the backdrop. Its corners are even, to suit 4:2:0.
struct Patch {
  cv::Rect area;
  cv::Mat3b rgb;
};

// Ray-casts the figure through the lens, shaded and anti-aliased, over its soft shadow.
Patch RenderFigure(const Studio& studio, std::span<const BodyPart> figure, const StagePose& pose);

}  // namespace driftless::simulation
