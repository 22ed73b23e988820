#pragma once

#include "calibration/print/sheets.h"

namespace driftless::print {

// The page that comes before the sheets: how to assemble them, and a map.
void DrawGuide(const Canvas& page, const Board& board, const SheetPlan& plan);

}  // namespace driftless::print
