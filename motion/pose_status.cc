#include "motion/pose_status.h"

#include <array>
#include <cmath>

namespace driftless {

std::string_view StateName(TrackingState state) {
  switch (state) {
    case TrackingState::kSearching:
      return "searching";
    case TrackingState::kTracking:
      return "tracking";
    case TrackingState::kCoasting:
      return "coasting";
    case TrackingState::kRecovering:
      return "recovering";
  }
  return "";
}

// Pearson's approximation: the squared distance is taken for a shifted and scaled chi-square with the same first three
// moments. That has 1 to 3 degrees of freedom, and its quantile is interpolated between the whole ones.
double Radius95(const Eigen::Matrix3d& covariance) {
  constexpr std::array kQuantiles = {3.8415, 5.9915, 7.8147};
  const double variance = covariance.trace();
  if (variance <= 0) return 0;
  const Eigen::Matrix3d shape = covariance / variance;
  const double squares = shape.squaredNorm();
  const double cubes = (shape * shape).cwiseProduct(shape).sum();
  const double freedom = std::pow(squares, 3) / (cubes * cubes);
  const double quantile = std::lerp(std::lerp(kQuantiles[0], kQuantiles[1], freedom - 1),
                                    std::lerp(kQuantiles[1], kQuantiles[2], freedom - 2), (freedom - 1) / 2);
  return std::sqrt(variance * (1 + (quantile - freedom) * cubes / squares));
}

}  // namespace driftless
