#pragma once

#include <Eigen/Core>

namespace driftless {

struct Projection {
  Eigen::VectorXd pixels;    // x and y of each point.
  Eigen::MatrixXd by_lens;   // Derivatives, by the lens's part of the shared unknowns.
  Eigen::MatrixXd by_point;  // Of each row, by its own point.
};

Projection ProjectPoints(const Eigen::VectorXd& shared, const Eigen::Matrix3Xd& points_in_camera);

}  // namespace driftless
