#pragma once

#include "tracking/body/body.h"
#include "tracking/body/reported_pose.h"
#include "tracking/chamfer/distance_field.h"
#include "tracking/chamfer/grid_maker.h"
#include "tracking/chamfer/silhouette.h"
#include "tracking/perception/segmentation/packed_mask.h"

namespace driftless {

// A frame to learn from.
struct KeyView {
  SuitTime time;  // Before the clock's corrections.
  PoseLookup poses;
  PackedMask mask;
  Placement placement;  // With the hips as its centre, for the body at its uncorrected scale.
  std::vector<Sphere> others;
};

// What a view says of the corrections x, with its own placement left free: the cost is x'Hx / 2 - b'x.
struct ViewEquations {
  Eigen::MatrixXd hessian;  // The lower triangle.
  Eigen::VectorXd right;
  std::array<double, kPartCount> presence;
  // The best placement moves by `move + move_by_corrections * (x - at)`: a shift on the stage, and a turn.
  Eigen::VectorXd at;
  Eigen::Vector4d move;
  Eigen::Matrix<double, 4, Eigen::Dynamic> move_by_corrections;

  Placement Moved(const Placement& placement, const Eigen::VectorXd& corrections) const;
};

// The time of the pose that a frame shows.
SuitTime CorrectedTime(SuitTime time, const Corrections& corrections);

// Derives each outline point's residual by every correction. Unlike tracking, this always runs on the CPU.
class ViewLineariser {
 public:
  explicit ViewLineariser(const Camera& camera) : camera_(camera), grids_(camera) {}

  // After the body has been reshaped.
  void SetBody(const Body& body) { silhouette_.SetMesh(body.mesh()); }
  // At these corrections. Residuals much larger than the scale have no say,
  // and each part counts by its weight times its presence in the mask.
  ViewEquations Linearise(const Body& body, const Corrections& corrections, const KeyView& view,
                          double residual_scale_m, const std::array<double, kPartCount>& weights);

 private:
  Camera camera_;
  GridMaker grids_;
  Mask mask_;
  DistanceField field_;
  Silhouette silhouette_;
  PosedBody posed_, earlier_;
};

}  // namespace driftless
