#pragma once

#include <span>

#include "calibration/camera.h"
#include "cuda/contract/types.h"
#include "tracking/body/body.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// Puts what a camera sees into the back ends' terms.
class GridMaker {
 public:
  explicit GridMaker(const Camera& camera)
      : camera_(camera), max_radius_squared_(static_cast<float>(camera.MaxRadiusSquared())) {}

  // The same camera, after a move.
  void Aim(const Camera& moved) { camera_ = moved; }
  const Camera& camera() const { return camera_; }
  double max_radius_squared() const { return max_radius_squared_; }
  Grid GridOf(const Window& window) const;
  // Those of the spheres, which are on the stage, that fall on the grid.
  Covers CoversOf(std::span<const Sphere> spheres, const Grid& grid) const;
  // Gives the cells that they take up a value.
  void Paint(std::span<const Sphere> spheres, std::uint8_t value, Mask& mask) const;

 private:
  Camera camera_;
  float max_radius_squared_;
};

// camera_from_rest for each bone, in `room`.
std::span<const Affine> BonesInCamera(const PosedBody& body, const Rigid3d& camera_from_body,
                                      std::span<Affine, kMaxBones> room);

}  // namespace driftless
