#pragma once

#include "tracking/chamfer/distance_field.h"
#include "tracking/chamfer/grid_maker.h"
#include "tracking/chamfer/silhouette.h"

namespace driftless {

// A point of the body's outline, against the mask's.
struct OutlineMatch {
  std::array<int, 2> vertices;  // It lies halfway between them.
  int part;
  double residual_m;
  Eigen::Vector3d slope;  // Of the residual, by the point's place on the stage,
  double pixel_m;         // and by the masks' bias.
  double information;     // With the robust loss.
};

struct OutlineMatches {
  std::vector<OutlineMatch> points;
  std::array<double, kPartCount> presence;  // From 0 to 1: how far the mask holds each part.
};

// The chamfer cost point by point, for learning the body. Unlike a fit, it always runs on the CPU.
class OutlineMatcher {
 public:
  // After the body has been reshaped.
  void SetBody(const Body& body);
  // `others` are other actors, on the stage. Points much further off than `reach_m` have no say.
  const OutlineMatches& Match(const Camera& camera, const PosedBody& posed, const Rigid3d& stage_from_body,
                              const Mask& mask, std::span<const Sphere> others, double reach_m);

 private:
  SkinnedMesh mesh_;
  double mask_bias_px_ = 0;
  DistanceField field_;
  Silhouette silhouette_;
  OutlineMatches matches_;
};

}  // namespace driftless
