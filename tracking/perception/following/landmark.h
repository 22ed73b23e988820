#pragma once

#include "calibration/camera_path.h"

namespace driftless {

// Where a frame shows a landmark.
struct LandmarkSight {
  int id = 0;
  Eigen::Vector2d pixel;
  Eigen::Matrix2d sharpness;  // With a trace of one. An edge says nothing along itself.
  Eigen::Vector2d pixels_per_s = Eigen::Vector2d::Zero();
};

// A small patch of the stage. It is compared by correlation, so the light does not matter, and it keeps its first look,
// so it does not creep.
class Landmark {
 public:
  static constexpr int kSide = 16;

  // The most distinct patch whose middle is in the box, if any has enough contrast. `camera` is as calibrated.
  static std::optional<Landmark> Choose(const PlaneView& luma, const Eigen::AlignedBox2d& box, const Camera& camera,
                                        const CameraMove& move);
  // Whether a picture has any contrast where this was first seen.
  bool CouldBeSeenIn(const PlaneView& luma) const;

  // Towards it, in the moved camera's frame.
  Eigen::Vector3d Ray(const Rigid3d& moved_from_calibrated) const {
    return moved_from_calibrated.rotation * ray_ + nearness * (moved_from_calibrated * origin_);
  }
  // How that changes with the nearness.
  Eigen::Vector3d Parallax(const Rigid3d& moved_from_calibrated) const { return moved_from_calibrated * origin_; }
  // Looks for it within a few pixels of a guess.
  std::optional<LandmarkSight> Find(const PlaneView& luma, const Eigen::Vector2d& guess, const Camera& camera,
                                    const Rigid3d& moved_from_calibrated) const;

  LandmarkSight last;
  VideoTime last_time;
  double nearness = 0, nearness_variance = 0;      // One over its distance.
  Eigen::Vector2d miss = Eigen::Vector2d::Zero();  // From where it should have been, when it was last seen.
  int credit = 0;                                  // Frames for which it may yet be missing.

 private:
  using Patch = Eigen::Matrix<float, kSide, kSide, Eigen::RowMajor>;

  Eigen::Vector2d first_pixel_;
  // In the calibrated camera's frame: from where it was first seen, in which direction, and a pixel's two steps there.
  Eigen::Vector3d origin_, ray_;
  Eigen::Matrix<double, 3, 2> steps_;
  Patch look_;  // With a mean of zero and a norm of one.
  Patch along_x_, along_y_;
  Eigen::Matrix2d sharpness_;  // How fast the look changes with a shift.
};

}  // namespace driftless
