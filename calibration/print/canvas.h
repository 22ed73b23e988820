#pragma once

#include <cairo.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "calibration/print/rect.h"

namespace driftless::print {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

// Throws std::runtime_error for any status but success.
void CheckCairo(cairo_status_t status);

enum class Align { kLeft, kCentre, kRight };

struct TextStyle {
  double size = 0;
  bool bold = false;
  bool mono = false;
  Align align = Align::kLeft;
  double max_width = 1e9;  // Wider text is set smaller, so that a substitute font cannot spill.
};

// A value: the methods that return a canvas give another view of the same surface, and leave this one as it is.
class Canvas {
 public:
  Canvas(cairo_surface_t* surface, double units_per_mm);

  Canvas MovedTo(Point origin) const;
  Canvas Scaled(double factor) const;
  Canvas TurnedClockwise(int quarter_turns) const;
  // In place of any earlier clip.
  Canvas ClippedTo(const Rect& rect) const;
  // 0 is black, the default, and 1 is white.
  Canvas InGrey(double lightness) const;
  // Each pixel is either inked or not.
  Canvas Crisp() const;

  bool Shows(const Rect& rect) const;

  // As one shape.
  void Fill(std::span<const Rect> rects) const;
  void FillPolygon(std::span<const Point> corners) const;
  // Solid if `dash` is 0.
  void Line(Point from, Point to, double width, double dash = 0) const;
  void Text(Point baseline, const std::string& text, const TextStyle& style) const;
  // Wraps at the style's max_width. Returns the y of the baseline that would come next.
  double Paragraph(Point baseline, const std::string& text, const TextStyle& style) const;

 private:
  using Context = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

  Context Begin() const;
  Rect OnSurface(const Rect& rect) const;

  cairo_surface_t* surface_;
  cairo_matrix_t surface_from_canvas_{};
  std::optional<Rect> clip_on_surface_;
  double lightness_ = 0;
  bool crisp_ = false;
};

}  // namespace driftless::print
