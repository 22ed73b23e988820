#pragma once

#include <iosfwd>

#include "calibration/board/board.h"

namespace driftless {

// kWhole is one page as large as the board needs, for a plotter or a print shop.
enum class Paper { kA4, kLetter, kA3, kWhole };

// The sheets that a print is spread over.
struct Tiling {
  int columns = 1;
  int rows = 1;
};

// Both draw the board at exact scale, with a ruler, the axes and its flags around it. They throw UsageError if the
// result would be unreasonably large.
Tiling WriteBoardPdf(const Board& board, Paper paper, std::ostream& pdf);
// Returns the pixels per inch, which the file records too.
double WriteBoardPng(const Board& board, std::ostream& png);

}  // namespace driftless
