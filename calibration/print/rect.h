// Lengths under calibration/print are in millimetres, with x to the right and y down.
#pragma once

namespace driftless::print {

inline constexpr double kMmPerInch = 25.4;
// Along the edges of a page, where office printers put no ink.
inline constexpr double kUnprintable = kMmPerInch / 4;

struct Point {
  double x = 0;
  double y = 0;
};

struct Size {
  double width = 0;
  double height = 0;
};

struct Rect {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Rect GrownBy(double margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
  bool Overlaps(const Rect& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

}  // namespace driftless::print
