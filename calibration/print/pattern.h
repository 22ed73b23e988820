#pragma once

#include "calibration/board/board.h"
#include "calibration/print/canvas.h"

namespace driftless::print {

// The squares and markers, with the origin at their top left corner.
Rect PatternBounds(const Board& board);
void DrawPattern(const Canvas& canvas, const Board& board);

}  // namespace driftless::print
