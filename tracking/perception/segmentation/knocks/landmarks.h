#pragma once

#include <vector>

#include "calibration/camera.h"

namespace driftless {

struct TurnFit {
  Eigen::Quaterniond turned_from_calibrated = Eigen::Quaterniond::Identity();
  double support = 0;  // The share of the landmarks that lie where it says. Zero if those are all in one place.
};

// Small patches of a picture of the stage, spread over it, by which a turn of the camera is measured. They are compared
// by correlation, so the light does not matter, and those that somebody hides have no say.
class Landmarks {
 public:
  static constexpr int kSide = 16;
  using Patch = Eigen::Matrix<float, kSide, kSide, Eigen::RowMajor>;

  struct Landmark {
    Eigen::Vector2i corner;
    Eigen::Vector3d ray;  // Through its middle.
    Patch look;           // With a mean of zero and a norm of one.
    Patch along_x, along_y;
    Eigen::Matrix2d sharpness;  // How fast the look changes with a shift.
    Eigen::Matrix<double, 2, 3> shift_from_turn;
  };

  // `luma` has the camera's size.
  Landmarks(const Camera& camera, const PlaneView& luma);

  const Camera& camera() const { return camera_; }
  const std::vector<Landmark>& all() const { return landmarks_; }
  // False of a stage so blank that its landmarks may all be on people.
  bool AreEnough() const;

  // From a guess that is right to a pixel or two, and by every `stride`th landmark. Allocates nothing.
  TurnFit Refine(const PlaneView& luma, const Eigen::Quaterniond& guess, std::size_t stride = 1) const;
  // Whether enough of the landmarks' places show any contrast: not so in the dark, or behind a hand.
  bool CouldBeSeenIn(const PlaneView& luma) const;

 private:
  Camera camera_;
  std::vector<Landmark> landmarks_;
};

}  // namespace driftless
