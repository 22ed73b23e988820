#pragma once

#include <optional>
#include <vector>

#include "calibration/stage/stage_pose.h"

namespace driftless {

// The point of the floor that a pixel shows, if it is below the horizon.
std::optional<Eigen::Vector3d> FloorAt(const Camera& camera, const Eigen::Vector2d& pixel);

// How far from the truth a calibration may place a point of the floor. It allows for the corners' noise, the lens's
// uncertainty, the print's scale, and how truly a board can be laid or hung.
class FloorError {
 public:
  FloorError(const StagePose& pose, const LensModel& lens);

  // The root mean square, in metres, or nullopt if the point is out of sight.
  std::optional<double> At(const Eigen::Vector3d& point_on_floor) const;
  // The sigma of the camera's height. Over its distance, that is how far the floor may be tilted.
  double OfCameraHeight() const;

 private:
  Camera camera_;
  bool has_wall_;
  double max_radius_squared_;
  std::vector<Camera> nudged_;  // Each by the same small share of a sigma, along one independent source of error.
};

// The floor at one distance from the camera.
struct FloorBand {
  double distance_m = 0;   // Along the floor.
  double middle_m = 0;     // The error in the middle of the picture,
  double worst_m = 0;      // and the largest across it.
  double per_pixel_m = 0;  // How much floor one pixel covers, along the line of sight.
};

// For each whole metre at which the camera sees the floor, as far as an actor is worth tracking.
std::vector<FloorBand> SurveyFloor(const Camera& camera, const FloorError& error);

}  // namespace driftless
