// The pictures by which a user checks a calibration.
#pragma once

#include "calibration/lens/lens_calibration.h"
#include "calibration/stage/stage_calibration.h"
#include "processing/pictures/drawing.h"

namespace driftless {

// Lines of the stage in pixels, bent as the lens bends them.
class StageLines {
 public:
  static constexpr int kGridReachM = 4;
  static constexpr double kPoleM = 1.8;

  // Each segment stands for about `piece_m`.
  StageLines(const Camera& camera, double piece_m)
      : camera_(camera), max_radius_squared_(camera.MaxRadiusSquared()), piece_m_(piece_m) {}

  std::optional<Eigen::Vector2d> PixelOf(const Eigen::Vector3d& point) const {
    return camera_.PixelOf(point, max_radius_squared_);
  }
  std::vector<Segment> Between(const Eigen::Vector3d& from, const Eigen::Vector3d& to) const;
  // Of metres, about the origin, or before it if a wall is there.
  std::vector<Segment> FloorGrid(bool has_wall) const;
  static int BackOfGrid(bool has_wall) { return has_wall ? 0 : -kGridReachM; }

 private:
  Camera camera_;
  double max_radius_squared_, piece_m_;
};

// Every corner that was used, and in red what the board never covered.
void DrawCoverage(const LensCalibration& result, Frame& picture);

// The axes, a metre grid on the floor with the error to expect, and a pole of a person's height.
void DrawStage(const StageCalibration& result, Frame& picture);

}  // namespace driftless
