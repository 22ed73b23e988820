#pragma once

#include <memory>

#include "calibration/camera.h"
#include "cuda/contract/backend.h"
#include "tracking/body/body.h"
#include "tracking/chamfer/grid_maker.h"
#include "tracking/chamfer/part_solver.h"
#include "tracking/segmentation/mask.h"

namespace driftless {

// How far from a guess the actor may be.
struct SearchRange {
  double across_m = 0;  // Across the line of sight.
  double along_m = 0;
};

struct Fit {
  Placement placement;
  Eigen::Matrix3d covariance;  // Of the centre, in the stage frame.
  Evidence heading;            // Radians. Unlike `placement`, it owes nothing to the guess.
  Evidence delay;              // Seconds by which the picture shows a later pose than the one given.
  double agreement = 0;        // The share of the outline in view that lies on the mask's outline, from 0 to 1.
};

// Finds the place where a posed body's outline lies on a mask's.
class OutlineFitter {
 public:
  OutlineFitter(const Camera& camera, const Body& body, std::unique_ptr<ChamferBackend> backend);

  const Camera& camera() const { return camera_; }

  // Holds the body wherever in `range` it is, in cells that are about the same size on the body at any distance.
  Window WindowAround(const PosedBody& body, const Placement& guess, const SearchRange& range) const;

  // After the body has been reshaped. `slack` is how far its parts may still be off, beside 1 for an uncorrected suit.
  void SetBody(const Body& body, double slack);
  // Other actors, on the stage. Where they are in the picture, later masks say nothing of this one.
  void SetOthers(std::span<const Sphere> others) { others_.assign(others.begin(), others.end()); }
  // Clears the cells that they take up.
  void EraseOthers(Mask& mask) const;
  // The window must not be empty.
  void SetMask(const Mask& mask);

  // Renders once, searches a lattice of translations, and refines the best by Gauss-Newton steps. The delay is
  // estimated only if the parts' velocities (body frame) are given.
  Fit Solve(const PosedBody& body, const Placement& guess, const SearchRange& range,
            const PartVectors* velocities = nullptr) {
    return Fitted(body, guess, range, velocities, false);
  }
  // The same for a pose and heading that are known to be right, so that a part which the mask lacks can be left out.
  Fit Follow(const PosedBody& body, const Placement& guess, const SearchRange& range) {
    return Fitted(body, guess, range, nullptr, true);
  }

  // The outline as line segments in pixels, for drawing. Replaces the mask.
  std::vector<std::array<Eigen::Vector2d, 2>> Outline(const PosedBody& body, const Placement& placement);

 private:
  Fit Fitted(const PosedBody& body, const Placement& guess, const SearchRange& range, const PartVectors* velocities,
             bool heeds_presence);
  void Render(const PosedBody& body, const Rigid3d& camera_from_body);

  Camera camera_;
  GridMaker grids_;
  std::unique_ptr<ChamferBackend> backend_;
  Grid grid_;
  std::vector<std::uint8_t> mask_;
  std::vector<Sphere> others_;
  double mask_bias_px_ = 0;
  double slack_ = 1;
};

}  // namespace driftless
