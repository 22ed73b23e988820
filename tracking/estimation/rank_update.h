#pragma once

#include <Eigen/Core>

namespace driftless {

// Subtracts `factor` times its transpose from the lower triangle, and spoils the upper. Eliminating is mostly this, and
// Eigen's own is bound to the oldest processor that the program runs on.
void SubtractSquare(const Eigen::MatrixXd& factor, Eigen::Ref<Eigen::MatrixXd> lower);

}  // namespace driftless
