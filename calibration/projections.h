#pragma once

#include <Eigen/Core>
#include <array>
#include <functional>
#include <vector>

namespace driftless {

// Other programs' lens models. Each takes the point (x, y, 1) to where it is seen, in focal lengths from the principal
// point. Where a model is not defined, the result is not finite.
using Projection = std::function<Eigen::Vector2d(const Eigen::Vector2d&)>;

// Kannala and Brandt's: an odd polynomial of the angle off the axis, with `k` from the third power on.
Projection EquidistantProjection(std::vector<double> k);
// Devernay and Faugeras's.
Projection FovProjection(double omega);
// Fitzgibbon's.
Projection DivisionProjection(double k);
// Mei and Rives's unified model, with OpenCV's distortion after it.
Projection OmniProjection(double xi, const std::array<double, 8>& distortion);
// Khomutenko, Garcia and Martinet's.
Projection ExtendedUnifiedProjection(double alpha, double beta);
// Usenko, Demmel and Cremers's.
Projection DoubleSphereProjection(double xi, double alpha);
// COLMAP's, of k1, k2, p1, p2, k3, k4, sx1, sy1.
Projection ThinPrismFisheyeProjection(const std::vector<double>& k);
// COLMAP's, of six radial, two tangential and four prism terms.
Projection RadTanThinPrismFisheyeProjection(const std::vector<double>& k);

}  // namespace driftless
