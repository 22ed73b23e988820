#pragma once

#include <vector>

#include "calibration/camera.h"

namespace driftless {

// How a camera differs from its calibration, from one frame on.
struct CameraMove {
  // With the shutter's skew as it is for an upright body near the middle.
  Camera Of(Camera calibrated) const;
  // By how much the shear and the stretch each move a pixel, whose ray this is.
  static Eigen::Matrix2d SkewSlopes(const Camera& camera, const Eigen::Vector2d& pixel, const Eigen::Vector3d& ray) {
    return (pixel.y() - camera.cy) * (Eigen::Matrix2d::Identity() + ray.hnormalized() * ray.hnormalized().transpose());
  }
  // The same pictures, taken through a lens that is longer by this factor.
  CameraMove Zoomed(double factor) const;
  double TurnRad() const { return moved_from_calibrated.rotation.angularDistance(Eigen::Quaterniond::Identity()); }
  // Further than a standing person sways.
  bool IsCarried() const { return moved_from_calibrated.translation.norm() > 0.25; }

  VideoTime time = VideoTime::min();
  Rigid3d moved_from_calibrated;
  // Of the picture, as a rolling shutter gives them: shares of the way down from its middle.
  double stretch = 0, shear = 0;
  bool is_lost = false;  // It shows nothing that it knows, so all else is as it last was.
};

// A camera throughout a take.
struct CameraPath {
  CameraMove MoveAt(VideoTime time) const;
  Camera At(VideoTime time) const { return MoveAt(time).Of(camera); }
  CameraPath Changed(const CameraChange& change) const;

  Camera camera;
  std::vector<CameraMove> moves;  // In order of time.
  Duration delay{};               // A frame shows the moment of this long after its time.
};

}  // namespace driftless
