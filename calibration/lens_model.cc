#include "calibration/lens_model.h"

#include <cmath>

namespace driftless {

Eigen::MatrixXd LensModel::CovarianceOrUsual() const {
  if (covariance) return *covariance;
  constexpr double kUsualError = 0.005;
  Eigen::MatrixXd spread = Eigen::MatrixXd::Zero(kParameters, 3);
  spread.topRows(4) << camera.fx, 0, 0, camera.fy, 0, 0, 0, camera.fx, 0, 0, 0, camera.fy;
  return kUsualError * kUsualError * spread * spread.transpose();
}

double LensModel::FocalUncertainty() const { return std::sqrt(CovarianceOrUsual()(0, 0)) / camera.fx; }

std::optional<LensModel> LensModel::For(ImageSize size, bool mirrored) const {
  const std::optional<Camera> scaled = camera.ScaledTo(size);
  if (!scaled) return std::nullopt;
  LensModel result{*scaled};
  result.camera.mirrored = mirrored;
  Eigen::VectorXd factors = Eigen::VectorXd::Ones(kParameters);
  factors.head<4>() = Eigen::Vector2d(scaled->fx / camera.fx, scaled->fy / camera.fy).replicate<2, 1>();
  if (mirrored && !knows_handedness) {
    result.camera.cx = size.width - 1 - scaled->cx;
    result.camera.distortion[3] *= -1;
    factors[2] *= -1;
    factors[7] *= -1;
  }
  if (covariance) result.covariance = factors.asDiagonal() * *covariance * factors.asDiagonal();
  return result;
}

}  // namespace driftless
