#include "calibration/print/canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <sstream>
#include <stdexcept>

namespace driftless::print {
namespace {

constexpr double kLineSpacing = 1.4;

void SelectFont(cairo_t* cairo, const TextStyle& style) {
  cairo_select_font_face(cairo, style.mono ? "DejaVu Sans Mono" : "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                         style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, style.size);
  // The desktop's settings for screen fonts must not change the file.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(cairo, options);
  cairo_font_options_destroy(options);
}

double WidthOf(cairo_t* cairo, const std::string& text) {
  cairo_text_extents_t extents;
  cairo_text_extents(cairo, text.c_str(), &extents);
  return extents.x_advance;
}

}  // namespace

void CheckCairo(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return;
  throw std::runtime_error(fmt::format("The board could not be drawn: {}.", cairo_status_to_string(status)));
}

Canvas::Canvas(cairo_surface_t* surface, double units_per_mm) : surface_(surface) {
  CheckCairo(cairo_surface_status(surface));
  cairo_matrix_init_scale(&surface_from_canvas_, units_per_mm, units_per_mm);
}

Canvas Canvas::MovedTo(Point origin) const {
  Canvas view = *this;
  cairo_matrix_translate(&view.surface_from_canvas_, origin.x, origin.y);
  return view;
}

Canvas Canvas::Scaled(double factor) const {
  Canvas view = *this;
  cairo_matrix_scale(&view.surface_from_canvas_, factor, factor);
  return view;
}

Canvas Canvas::TurnedClockwise(int quarter_turns) const {
  Canvas view = *this;
  cairo_matrix_rotate(&view.surface_from_canvas_, quarter_turns * std::numbers::pi / 2);
  return view;
}

Canvas Canvas::ClippedTo(const Rect& rect) const {
  Canvas view = *this;
  view.clip_on_surface_ = OnSurface(rect);
  return view;
}

Canvas Canvas::InGrey(double lightness) const {
  Canvas view = *this;
  view.lightness_ = lightness;
  return view;
}

Canvas Canvas::Crisp() const {
  Canvas view = *this;
  view.crisp_ = true;
  return view;
}

bool Canvas::Shows(const Rect& rect) const { return !clip_on_surface_ || clip_on_surface_->Overlaps(OnSurface(rect)); }

void Canvas::Fill(std::span<const Rect> rects) const {
  const Context cairo = Begin();
  for (const Rect& rect : rects) {
    if (!Shows(rect)) continue;
    // cairo_rectangle rounds the corner and the size apart, so edges that are meant to meet would not.
    cairo_move_to(cairo.get(), rect.left, rect.top);
    cairo_line_to(cairo.get(), rect.right, rect.top);
    cairo_line_to(cairo.get(), rect.right, rect.bottom);
    cairo_line_to(cairo.get(), rect.left, rect.bottom);
    cairo_close_path(cairo.get());
  }
  cairo_fill(cairo.get());
  CheckCairo(cairo_status(cairo.get()));
}

void Canvas::FillPolygon(std::span<const Point> corners) const {
  const Context cairo = Begin();
  for (const Point& corner : corners) cairo_line_to(cairo.get(), corner.x, corner.y);
  cairo_fill(cairo.get());
  CheckCairo(cairo_status(cairo.get()));
}

void Canvas::Line(Point from, Point to, double width, double dash) const {
  const Context cairo = Begin();
  cairo_set_line_width(cairo.get(), width);
  if (dash > 0) cairo_set_dash(cairo.get(), &dash, 1, 0);
  cairo_move_to(cairo.get(), from.x, from.y);
  cairo_line_to(cairo.get(), to.x, to.y);
  cairo_stroke(cairo.get());
  CheckCairo(cairo_status(cairo.get()));
}

void Canvas::Text(Point baseline, const std::string& text, const TextStyle& style) const {
  const Context cairo = Begin();
  SelectFont(cairo.get(), style);
  double width = WidthOf(cairo.get(), text);
  if (width > style.max_width) {
    cairo_set_font_size(cairo.get(), style.size * style.max_width / width);
    width = style.max_width;
  }
  if (style.align != Align::kLeft) baseline.x -= style.align == Align::kCentre ? width / 2 : width;
  cairo_move_to(cairo.get(), baseline.x, baseline.y);
  cairo_show_text(cairo.get(), text.c_str());
  CheckCairo(cairo_status(cairo.get()));
}

double Canvas::Paragraph(Point baseline, const std::string& text, const TextStyle& style) const {
  const Context cairo = Begin();
  SelectFont(cairo.get(), style);
  std::istringstream words(text);
  std::string line;
  words >> line;
  for (std::string word; words >> word;) {
    std::string longer = fmt::format("{} {}", line, word);
    if (WidthOf(cairo.get(), longer) <= style.max_width) {
      line = std::move(longer);
      continue;
    }
    Text(baseline, line, style);
    baseline.y += kLineSpacing * style.size;
    line = word;
  }
  Text(baseline, line, style);
  return baseline.y + kLineSpacing * style.size;
}

Canvas::Context Canvas::Begin() const {
  Context cairo(cairo_create(surface_), cairo_destroy);
  if (const std::optional<Rect>& clip = clip_on_surface_) {
    cairo_rectangle(cairo.get(), clip->left, clip->top, clip->width(), clip->height());
    cairo_clip(cairo.get());
  }
  cairo_set_matrix(cairo.get(), &surface_from_canvas_);
  cairo_set_source_rgb(cairo.get(), lightness_, lightness_, lightness_);
  if (crisp_) cairo_set_antialias(cairo.get(), CAIRO_ANTIALIAS_NONE);
  return cairo;
}

Rect Canvas::OnSurface(const Rect& rect) const {
  Point a{rect.left, rect.top};
  Point b{rect.right, rect.bottom};
  cairo_matrix_transform_point(&surface_from_canvas_, &a.x, &a.y);
  cairo_matrix_transform_point(&surface_from_canvas_, &b.x, &b.y);
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.x, b.x), std::max(a.y, b.y)};
}

}  // namespace driftless::print
