#pragma once

#include <optional>

#include "base/frame_view.h"
#include "calibration/board/board.h"
#include "calibration/detection/board_view.h"

namespace driftless {

// Finds a board in the frames of one video or camera: plain or inverted, mirrored or not, in either of OpenCV's
// layouts. What worked last is tried first, and while nothing works the other ways are tried ever more seldom.
class BoardFinder {
 public:
  // If it heeds reflections, it looks for the board both ways round, and takes the larger: the other is in a mirror.
  explicit BoardFinder(Board board, bool heeds_reflections = false)
      : board_(std::move(board)), heeds_reflections_(heeds_reflections) {}

  std::optional<BoardView> Find(const PlaneView& picture);
  // For a picture that does not follow from the last.
  void Restart() { misses_ = 0; }

 private:
  Board board_;
  bool heeds_reflections_;
  bool has_found_ = false;
  std::size_t last_look_ = 0;
  int misses_ = 0;
};

// The board that a picture shows, of any dictionary and layout, as far as its last legible row. Its sizes are those of
// `expected`, with the marker's share as measured. Many times slower than BoardFinder.
std::optional<Board> IdentifyBoard(const PlaneView& picture, const Board& expected);

}  // namespace driftless
