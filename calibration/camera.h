#pragma once

#include <array>
#include <optional>

#include "base/frame_view.h"
#include "motion/skeleton.h"

namespace driftless {

inline constexpr double kMaxCameraDistanceM = 200;

// How a camera may differ from what is believed of it.
struct CameraAt {
  static constexpr int kShift = 0;
  static constexpr int kTurn = 3;   // A small rotation vector, in the stage's axes.
  static constexpr int kZoom = 6;   // A share of the focal length.
  static constexpr int kBulge = 7;  // Added to k1.
  static constexpr int kDelay = 8;  // Seconds by which its frames show a later moment than the first camera's.
  static constexpr int kSize = 9;
};
using CameraChange = Eigen::Vector<double, CameraAt::kSize>;
using CameraCovariance = Eigen::Matrix<double, CameraAt::kDelay, CameraAt::kDelay>;

// OpenCV's model: x right, y down, z forward, and pixel centres at whole coordinates.
struct Camera {
  ImageSize size;
  double fx = 0, fy = 0, cx = 0, cy = 0;
  std::array<double, 8> distortion{};  // k1, k2, p1, p2, k3, k4, k5, k6.
  Rigid3d camera_from_stage;
  // The camera delivers a mirror image. All else describes the picture once it is flipped back, left to right.
  bool mirrored = false;
  std::optional<CameraCovariance> covariance;  // If it was found from an actor. A board leaves little doubt.

  Eigen::Vector3d PositionOnStage() const { return camera_from_stage.Inverse().translation; }
  // As by a board, whatever is known of its pose.
  bool HasMeasuredLens() const {
    return !covariance || std::sqrt((*covariance)(CameraAt::kZoom, CameraAt::kZoom)) < 0.0025;
  }
  bool IsRational() const { return distortion[5] != 0 || distortion[6] != 0 || distortion[7] != 0; }

  // Meaningful in front of the camera and within MaxRadiusSquared().
  Eigen::Vector2d Project(const Eigen::Vector3d& point_in_camera) const;
  // Nullopt for a point behind the camera or past `max_radius_squared`. The pixel may lie outside the picture.
  std::optional<Eigen::Vector2d> PixelOf(const Eigen::Vector3d& point_on_stage, double max_radius_squared) const;
  bool Shows(const Eigen::Vector2d& pixel) const;
  // The point at z = 1 that a pixel shows.
  Eigen::Vector3d Unproject(const Eigen::Vector2d& pixel) const;
  // The (x^2 + y^2) / z^2 up to which the polynomial can be trusted: a little past the picture's corners, or less where
  // it folds back. Found by search, so keep the result.
  double MaxRadiusSquared() const;

  Camera Changed(const CameraChange& change) const;
  Camera OnMovedStage(const Rigid3d& new_from_old) const;
  // The same camera at another resolution, or nullopt if the aspect differs.
  std::optional<Camera> ScaledTo(ImageSize other) const;
};

}  // namespace driftless
