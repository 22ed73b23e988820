#pragma once

#include <iosfwd>

#include "calibration/board/board.h"

namespace driftless {

// kWhole is one page as large as the board needs, for a plotter or a print shop.
enum class Paper { kA4, kLetter, kA3, kWhole };

inline constexpr int kMaxSheets = 200;
inline constexpr int kMaxPngSidePx = 8000;

// The sheets that a print is spread over. If there are several, a page of instructions comes before them.
struct Tiling {
  int columns = 1;
  int rows = 1;
};

// Both draw the board at exact scale, with a ruler, the axes and its flags around it. They throw UsageError for a
// board that CheckBoard refuses, and the first also for more than kMaxSheets or a page beyond PDF's 200 inches.
Tiling WriteBoardPdf(const Board& board, Paper paper, std::ostream& pdf);
// Returns the pixels per inch, which the file records too.
double WriteBoardPng(const Board& board, std::ostream& png);

}  // namespace driftless
