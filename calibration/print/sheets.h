#pragma once

#include <vector>

#include "calibration/board/board.h"
#include "calibration/print/canvas.h"

namespace driftless::print {

// A print cut into tiles, one to a sheet.
struct SheetPlan {
  Size page;
  std::vector<double> column_edges;
  std::vector<double> row_edges;

  int columns() const { return static_cast<int>(column_edges.size()) - 1; }
  int rows() const { return static_cast<int>(row_edges.size()) - 1; }
  int count() const { return columns() * rows(); }
  // From 1, in reading order.
  int Number(int column, int row) const { return row * columns() + column + 1; }
  Rect Tile(int column, int row) const {
    return {column_edges[column], row_edges[row], column_edges[column + 1], row_edges[row + 1]};
  }
};

// Turns the paper if that takes fewer sheets.
SheetPlan PlanSheets(const Board& board, Size paper);

// A sheet is cut along its left and top, and glued over the strips at the right and bottom of those before it.
void DrawSheet(const Canvas& page, const Board& board, const SheetPlan& plan, int column, int row);

}  // namespace driftless::print
