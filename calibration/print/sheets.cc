#include "calibration/print/sheets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "calibration/print/legends.h"
#include "calibration/print/ruler.h"
#include "calibration/print/seams.h"

namespace driftless::print {
namespace {

constexpr double kTileCorner = 10;  // From the page's left and top.
constexpr double kBleed = 1;        // So that a cut that strays leaves no white line.
constexpr double kGlueStrip = 5;
constexpr double kMarkGap = 0.5;
constexpr double kMarkLength = 2;
constexpr double kLineWidth = 0.2;
constexpr double kLabelHeight = 7.5;
constexpr int kRulerLength = 100;

SheetPlan PlanOn(const Board& board, Size page) {
  constexpr double kLost = kTileCorner + kGlueStrip + kMarkGap + kMarkLength + kUnprintable;
  const Rect bounds = PrintBounds(board);
  const double square = 1000 * board.square_m;
  return {page, PlaceSeams({bounds.left, bounds.right, square}, static_cast<int>(page.width - kLost)),
          PlaceSeams({bounds.top, bounds.bottom, square}, static_cast<int>(page.height - kLost - kLabelHeight))};
}

void DrawTrimMarks(const Canvas& canvas, const Rect& tile, const Rect& inked) {
  const Rect from = inked.GrownBy(kMarkGap);
  const Rect to = from.GrownBy(kMarkLength);
  constexpr double kHalf = kLineWidth / 2;
  std::vector<Rect> marks;
  for (const double x : {tile.left, tile.right}) {
    marks.push_back({x - kHalf, to.top, x + kHalf, from.top});
    marks.push_back({x - kHalf, from.bottom, x + kHalf, to.bottom});
  }
  for (const double y : {tile.top, tile.bottom}) {
    marks.push_back({to.left, y - kHalf, from.left, y + kHalf});
    marks.push_back({from.right, y - kHalf, to.right, y + kHalf});
  }
  canvas.Fill(marks);
}

// The dashes lie just outside the tile, so they are cut off or covered. Grey shows on both black and white.
void DrawSeams(const Canvas& canvas, const SheetPlan& plan, int column, int row) {
  const Rect line = plan.Tile(column, row).GrownBy(kLineWidth);
  const auto dashes = [&](Point from, Point to) { canvas.InGrey(0.55).Line(from, to, 1.5 * kLineWidth, 2); };
  if (column > 0) dashes({line.left, line.top}, {line.left, line.bottom});
  if (row > 0) dashes({line.left, line.top}, {line.right, line.top});
  if (column + 1 < plan.columns()) dashes({line.right, line.top}, {line.right, line.bottom});
  if (row + 1 < plan.rows()) dashes({line.left, line.bottom}, {line.right, line.bottom});
}

std::string Neighbours(const SheetPlan& plan, int column, int row) {
  std::vector<std::string> sides;
  if (column > 0) sides.push_back(fmt::format("{} left", plan.Number(column - 1, row)));
  if (row > 0) sides.push_back(fmt::format("{} above", plan.Number(column, row - 1)));
  if (column + 1 < plan.columns()) sides.push_back(fmt::format("{} right", plan.Number(column + 1, row)));
  if (row + 1 < plan.rows()) sides.push_back(fmt::format("{} below", plan.Number(column, row + 1)));
  return fmt::format("Neighbours: {}", fmt::join(sides, ", "));
}

// At the bottom, where it outlasts the cutting and is then covered by the next row.
void DrawLabel(const Canvas& page, const SheetPlan& plan, int column, int row) {
  const double bottom = plan.page.height - kUnprintable;
  const double ruler_x = plan.page.width - kUnprintable - kRulerLength - 5;
  const double room = ruler_x - kTileCorner - 4;
  page.Text(
      {kTileCorner, bottom - 4.1},
      fmt::format("Sheet {} of {}: row {}, column {}", plan.Number(column, row), plan.count(), row + 1, column + 1),
      {.size = 3, .bold = true, .max_width = room});
  page.Text({kTileCorner, bottom - 0.6}, Neighbours(plan, column, row), {.size = 2.4, .max_width = room});
  page.Text({ruler_x, bottom - 4.1},
            fmt::format("Print at 100 % (actual size). This ruler must be {} mm long.", kRulerLength),
            {.size = 2.4, .max_width = kRulerLength});
  DrawRuler(page.MovedTo({ruler_x, bottom}), kRulerLength);
}

}  // namespace

SheetPlan PlanSheets(const Board& board, Size paper) {
  const SheetPlan upright = PlanOn(board, paper);
  const SheetPlan turned = PlanOn(board, {paper.height, paper.width});
  return turned.count() < upright.count() ? turned : upright;
}

void DrawSheet(const Canvas& page, const Board& board, const SheetPlan& plan, int column, int row) {
  const Rect tile = plan.Tile(column, row);
  const Rect inked{tile.left - kBleed, tile.top - kBleed, tile.right + kGlueStrip, tile.bottom + kGlueStrip};
  const Canvas canvas = page.MovedTo({kTileCorner - tile.left, kTileCorner - tile.top});
  DrawPrint(canvas.ClippedTo(inked), board);
  DrawTrimMarks(canvas, tile, inked);
  DrawSeams(canvas, plan, column, row);
  DrawLabel(page, plan, column, row);
}

}  // namespace driftless::print
