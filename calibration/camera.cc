#include "calibration/camera.h"

#include <algorithm>
#include <cmath>

#include "calibration/distortion.h"

namespace driftless {
namespace {

using Coefficients = std::array<double, 8>;

Eigen::Vector2d Distorted(const Coefficients& k, const Eigen::Vector2d& point) {
  return Distort(k.data(), point.x(), point.y());
}

Eigen::Matrix2d DistortionJacobian(const Coefficients& k, const Eigen::Vector2d& point) {
  constexpr double kStep = 1e-7;
  const Eigen::Vector2d here = Distorted(k, point);
  Eigen::Matrix2d jacobian;
  for (int axis = 0; axis < 2; ++axis) {
    jacobian.col(axis) = (Distorted(k, point + kStep * Eigen::Vector2d::Unit(axis)) - here) / kStep;
  }
  return jacobian;
}

// False where the lens model has folded back, so that a second, false solution exists.
bool IsBeforeFold(const Coefficients& k, const Eigen::Vector2d& point) {
  const Eigen::Matrix2d jacobian = DistortionJacobian(k, point);
  return jacobian.determinant() > 0 && jacobian.trace() > 0;
}

}  // namespace

Eigen::Vector2d Camera::Project(const Eigen::Vector3d& point_in_camera) const {
  const Eigen::Vector2d distorted = Distorted(distortion, point_in_camera.hnormalized());
  return {fx * distorted.x() + cx, fy * distorted.y() + cy};
}

std::optional<Eigen::Vector2d> Camera::PixelOf(const Eigen::Vector3d& point_on_stage, double max_radius_squared) const {
  const Eigen::Vector3d point = camera_from_stage * point_on_stage;
  if (point.z() <= 0 || point.hnormalized().squaredNorm() > max_radius_squared) return std::nullopt;
  return Project(point);
}

bool Camera::Shows(const Eigen::Vector2d& pixel) const {
  return pixel.x() >= 0 && pixel.y() >= 0 && pixel.x() <= size.width - 1 && pixel.y() <= size.height - 1;
}

// Newton's method from the centre. The usual fixed-point iteration diverges in the corners of wide lenses.
Eigen::Vector3d Camera::Unproject(const Eigen::Vector2d& pixel) const {
  constexpr int kMaxSteps = 60;
  const Eigen::Vector2d target((pixel.x() - cx) / fx, (pixel.y() - cy) / fy);
  Eigen::Vector2d point = Eigen::Vector2d::Zero();
  Eigen::Vector2d step = target;
  double error = target.squaredNorm();
  for (int i = 0; i < kMaxSteps && error > 1e-24; ++i) {
    const Eigen::Vector2d candidate = point + step;
    const Eigen::Vector2d residual = target - Distorted(distortion, candidate);
    if (residual.squaredNorm() < error && IsBeforeFold(distortion, candidate)) {
      point = candidate;
      error = residual.squaredNorm();
      step = DistortionJacobian(distortion, point).inverse() * residual;
    } else {
      step /= 2;
    }
  }
  return point.homogeneous();
}

double Camera::MaxRadiusSquared() const {
  constexpr double kMargin = 1.15;
  constexpr double kGrowth = 1.002;
  constexpr double kWidestRadius = 20;  // 87 degrees off the axis.
  const double corner_radius =
      std::hypot(std::max(cx + 0.5, size.width - 0.5 - cx) / fx, std::max(cy + 0.5, size.height - 0.5 - cy) / fy);
  double radius = 1e-3;
  double reached = 0;
  while (reached < kMargin * corner_radius && radius < kWidestRadius) {
    const double next = radius * kGrowth;
    const double denominator = RadialDenominator(distortion.data(), next * next);
    const double distorted = next * RadialNumerator(distortion.data(), next * next) / denominator;
    if (denominator <= 0 || distorted <= reached) break;
    reached = distorted;
    radius = next;
  }
  return radius * radius;
}

Camera Camera::Changed(const CameraChange& change) const {
  Camera changed = *this;
  const Eigen::Quaterniond turned =
      RotationBy(change.segment<3>(CameraAt::kTurn)) * camera_from_stage.Inverse().rotation;
  changed.camera_from_stage = Rigid3d{turned, PositionOnStage() + change.segment<3>(CameraAt::kShift)}.Inverse();
  // A bulge in the denominator folds the picture much later than one in k1.
  changed.distortion[5] -= change[CameraAt::kBulge];
  const double zoom = std::exp(change[CameraAt::kZoom]);
  changed.fx *= zoom;
  changed.fy *= zoom;
  constexpr std::array kPowersOfRadius = {2, 4, 1, 1, 6, 2, 4, 6};
  for (std::size_t index = 0; index < distortion.size(); ++index)
    changed.distortion[index] *= std::pow(zoom, kPowersOfRadius[index]);
  return changed;
}

Camera Camera::OnMovedStage(const Rigid3d& new_from_old) const {
  Camera moved = *this;
  moved.camera_from_stage = camera_from_stage * new_from_old.Inverse();
  CameraCovariance turn = CameraCovariance::Identity();
  for (const int first : {CameraAt::kShift, CameraAt::kTurn})
    turn.block<3, 3>(first, first) = new_from_old.rotation.toRotationMatrix();
  if (covariance) moved.covariance = turn * *covariance * turn.transpose();
  return moved;
}

std::optional<Camera> Camera::ScaledTo(ImageSize other) const {
  if (other == size) return *this;
  if (other.width <= 0 || other.height <= 0) return std::nullopt;
  const double scale_x = static_cast<double>(other.width) / size.width;
  const double scale_y = static_cast<double>(other.height) / size.height;
  // Encoders round a side to an even number, as in 854x480 for 16:9, which moves it by up to a pixel.
  const double rounding = 1.0 / std::min({size.width, size.height, other.width, other.height});
  if (std::abs(scale_x / scale_y - 1) > rounding) return std::nullopt;

  Camera scaled = *this;
  scaled.size = other;
  scaled.fx = fx * scale_x;
  scaled.fy = fy * scale_y;
  scaled.cx = (cx + 0.5) * scale_x - 0.5;
  scaled.cy = (cy + 0.5) * scale_y - 0.5;
  return scaled;
}

}  // namespace driftless
