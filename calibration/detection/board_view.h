#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

namespace driftless {

// A point where four squares meet.
struct Corner {
  int id = 0;                  // Along the rows, from the print's top left.
  Eigen::Vector2d on_board_m;  // From the board's centre, to the print's right and bottom.
  Eigen::Vector2d pixel;       // In the picture the right way round.
};

// How a print differs from the plain one, as a camera shows it.
struct Appearance {
  bool inverted = false;
  bool mirrored = false;
  bool starts_with_marker = false;
};

// The board as one picture shows it.
struct BoardView {
  std::vector<Corner> corners;  // By rising id.
  Appearance appearance;
  double blur_px = 0;       // The sigma of its edges.
  double marker_share = 0;  // A marker's side over a square's, roughly.
  int rows_seen = 0;        // Down to the last row of squares of which there is any sign.
  bool has_twin = false;    // Another board with the same markers is in the picture.
};

// The diagonal of the box around the corners.
double ExtentPx(const BoardView& view);

// The mean distance between the corners that both views have, or nullopt if they share under a third.
std::optional<double> MeanShiftPx(const BoardView& a, const BoardView& b);

// Removes the views whose handedness is not that of most, and returns whether the rest are mirrored.
bool KeepUsualHandedness(std::vector<BoardView>& views);

// Whether the corners fix a pose: at least six, and no line of the board holds all but one.
bool SpansBoard(const std::vector<Corner>& corners);

}  // namespace driftless
