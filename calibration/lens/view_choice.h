#pragma once

#include <vector>

#include "base/frame_view.h"
#include "calibration/detection/board_view.h"

namespace driftless {

// The sharp views that differ most from one another, at most `limit`, in their own order. A view that nearly repeats
// another repeats its errors too, and would make the result look surer than it is.
std::vector<BoardView> ChooseViews(const std::vector<BoardView>& views, ImageSize size, std::size_t limit);

}  // namespace driftless
