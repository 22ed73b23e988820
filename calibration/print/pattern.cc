#include "calibration/print/pattern.h"

#include <vector>

#include "calibration/board/aruco.h"

namespace driftless::print {
namespace {

// Cells that merely abut show hairlines in some viewers and printers. Runs along both the rows and the columns cover
// every edge that two black cells share.
void AddMarker(const std::vector<bool>& white, int cells, const Rect& marker, std::vector<Rect>& black) {
  const auto x = [&](int column) { return marker.left + marker.width() * column / cells; };
  const auto y = [&](int row) { return marker.top + marker.height() * row / cells; };
  for (int line = 0; line < cells; ++line) {
    int row_run = 0;
    int column_run = 0;
    for (int end = 0; end <= cells; ++end) {
      if (end == cells || white[line * cells + end]) {
        if (end > row_run) black.push_back({x(row_run), y(line), x(end), y(line + 1)});
        row_run = end + 1;
      }
      if (end == cells || white[end * cells + line]) {
        if (end > column_run + 1) black.push_back({x(line), y(column_run), x(line + 1), y(end)});
        column_run = end + 1;
      }
    }
  }
}

}  // namespace

Rect PatternBounds(const Board& board) { return {0, 0, 1000 * board.width_m(), 1000 * board.height_m()}; }

void DrawPattern(const Canvas& canvas, const Board& board) {
  const MarkerDictionary dictionary(board.dictionary);
  const double side = 1000 * board.square_m;
  const double inset = 1000 * (board.square_m - board.marker_m) / 2;
  std::vector<Rect> black;
  for (int row = 0; row < board.rows; ++row) {
    for (int column = 0; column < board.columns; ++column) {
      const Rect square{column * side, row * side, (column + 1) * side, (row + 1) * side};
      if (!canvas.Shows(square)) continue;
      if (const std::optional<int> id = board.MarkerIn({column, row})) {
        AddMarker(dictionary.WhiteCells(*id), dictionary.cells_per_side(), square.GrownBy(-inset), black);
      } else {
        black.push_back(square);
      }
    }
  }
  canvas.Crisp().Fill(black);
}

}  // namespace driftless::print
