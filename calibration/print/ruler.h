#pragma once

#include "calibration/print/canvas.h"

namespace driftless::print {

inline constexpr double kRulerHeight = 3.2;

// Runs right from the origin and stands on it. `scale` enlarges the lettering and the height, never the length.
void DrawRuler(const Canvas& canvas, int length, double scale = 1);

}  // namespace driftless::print
