#pragma once

#include <vector>

#include "base/frame_view.h"
#include "calibration/detection/board_view.h"

namespace driftless {

// Whether neither the board nor the camera moved between two views.
bool IsSamePlace(const BoardView& a, const BoardView& b, ImageSize size);

struct RestingView {
  BoardView view;  // Each corner's median over the frames.
  int frames = 0;
};

// The place where the board is in most views, so that a film may show it being laid down. Throws InputError if there is
// no one such place.
RestingView FindRestingView(const std::vector<BoardView>& views, ImageSize size);

}  // namespace driftless
