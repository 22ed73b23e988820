#include "server/calibrate/pictures.h"

#include <fmt/core.h>

#include <cmath>

#include "server/drawing.h"

namespace driftless {
namespace {

constexpr Rgb kRed{255, 40, 40}, kGreen{40, 220, 60}, kBlue{40, 110, 255}, kYellow{255, 230, 0}, kWhite{255, 255, 255};
constexpr int kGridReachM = 4;
constexpr double kPoleM = 1.8;

// Draws lines of the stage, bent as the lens bends them.
class StagePen {
 public:
  StagePen(const Camera& camera, Frame& picture)
      : camera_(camera), max_radius_squared_(camera.MaxRadiusSquared()), picture_(picture) {}

  void Line(const Eigen::Vector3d& from, const Eigen::Vector3d& to, Rgb color, int weight) {
    const int steps = static_cast<int>(std::ceil((to - from).norm() / 0.04));
    std::vector<Segment> segments;
    for (int step = 0; step < steps; ++step) {
      const auto start = camera_.PixelOf(from + (to - from) * step / steps, max_radius_squared_);
      const auto end = camera_.PixelOf(from + (to - from) * (step + 1) / steps, max_radius_squared_);
      if (start && end) segments.push_back({*start, *end});
    }
    DrawSegments(segments, color, weight, picture_);
  }

  void Label(const std::string& text, const Eigen::Vector3d& point, Rgb color) {
    const auto pixel = camera_.PixelOf(point, max_radius_squared_);
    if (pixel && camera_.Shows(*pixel)) DrawLabel(text, *pixel + Eigen::Vector2d(4, 4), color, picture_);
  }

 private:
  const Camera& camera_;
  double max_radius_squared_;
  Frame& picture_;
};

void DrawCorners(const BoardView& view, Rgb color, Frame& picture) {
  for (const Corner& corner : view.corners) DrawDot(corner.pixel, color, 2, picture);
}

}  // namespace

void DrawCoverage(const LensCalibration& result, Frame& picture) {
  Tint([&](int x, int y) { return !result.coverage.Covers(x, y); }, kRed, picture);
  for (const BoardView& view : result.views) DrawCorners(view, kGreen, picture);
  DrawLabel(fmt::format("Red: never covered ({:.0f} %). Green: the corners of {} views.",
                        100 * (1 - result.coverage.Share()), result.views.size()),
            {8, 8}, kWhite, picture);
}

void DrawStage(const StageCalibration& result, Frame& picture) {
  StagePen pen(result.lens.camera, picture);
  // Behind a wall there is no floor.
  const int back = result.placement.on_wall ? 0 : -kGridReachM, front = back + 2 * kGridReachM;
  for (int x = -kGridReachM; x <= kGridReachM; ++x)
    pen.Line({1.0 * x, 0, 1.0 * back}, {1.0 * x, 0, 1.0 * front}, kYellow, 1);
  for (int z = back; z <= front; ++z) pen.Line({-kGridReachM, 0, 1.0 * z}, {kGridReachM, 0, 1.0 * z}, kYellow, 1);
  for (int x = -kGridReachM; x <= kGridReachM; x += 2) {
    for (int z = back; z <= front; z += 2) {
      const Eigen::Vector3d point(x, 0, z);
      const std::optional<double> error_m = result.error.At(point);
      if (error_m && !point.isZero()) pen.Label(fmt::format("{:.1f} cm", 100 * *error_m), point, kWhite);
    }
  }

  pen.Line(Eigen::Vector3d::UnitY(), {0, kPoleM, 0}, kGreen, 1);
  pen.Label(fmt::format("{} m", kPoleM), {0, kPoleM, 0}, kWhite);
  constexpr std::array<std::pair<const char*, Rgb>, 3> kAxes = {{{"+X", kRed}, {"+Y", kGreen}, {"+Z", kBlue}}};
  for (int axis = 0; axis < 3; ++axis) {
    pen.Line(Eigen::Vector3d::Zero(), Eigen::Vector3d::Unit(axis), kAxes[axis].second, 4);
    pen.Label(kAxes[axis].first, Eigen::Vector3d::Unit(axis), kAxes[axis].second);
  }
  DrawCorners(result.view, kGreen, picture);
  DrawLabel("The grid and the axes are 1 m. Figures: the error to expect there.", {8, 8}, kWhite, picture);
}

}  // namespace driftless
