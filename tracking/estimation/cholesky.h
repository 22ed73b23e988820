// Eliminating is mostly these, and Eigen's own are bound to the oldest processor that the program runs on.
#pragma once

#include <Eigen/Core>

namespace driftless {

// Replaces the lower triangle of the top square by its Cholesky factor, and divides the rows below by that factor's
// transpose. It spoils the upper triangle. A column whose pivot is not positive becomes that of the identity.
void FactorPanel(Eigen::MatrixXd& panel);

// Subtracts `factor` times its transpose from the lower triangle, and spoils the upper.
void SubtractSquare(const Eigen::Ref<const Eigen::MatrixXd>& factor, Eigen::Ref<Eigen::MatrixXd> lower);

// `left` times the transpose of `right`.
Eigen::MatrixXd TimesTransposed(const Eigen::Ref<const Eigen::MatrixXd>& left,
                                const Eigen::Ref<const Eigen::MatrixXd>& right);

}  // namespace driftless
