#pragma once

// The terms by which a room shows a lens. Points are where the guessed lens puts them, at z = 1.

#include <ceres/rotation.h>

#include <Eigen/Geometry>

namespace driftless {

// How the lens differs from the guess.
struct LensAt {
  static constexpr int kZoom = 0;    // A logarithm.
  static constexpr int kBarrel = 1;  // OpenCV's k4.
  static constexpr int kCentre = 2;
  static constexpr int kReadout = 4;  // Seconds, from the top row to the bottom one.
  static constexpr int kSize = 5;
};

template <typename T>
Eigen::Vector3<T> RayThrough(const T* lens, const Eigen::Vector2d& point) {
  using std::exp, std::sqrt;
  const Eigen::Vector2<T> bent = (point - Eigen::Vector2<T>(lens + LensAt::kCentre)) * exp(-lens[LensAt::kZoom]);
  const T room = 1.0 - 4.0 * lens[LensAt::kBarrel] * bent.squaredNorm();
  return (bent * (2.0 / (1.0 + sqrt(room > 0.01 ? room : T(0.01))))).homogeneous();
}

template <typename T>
Eigen::Vector3<T> Turned(const T* turn, const Eigen::Vector3<T>& vector) {
  Eigen::Vector3<T> turned;
  ceres::AngleAxisRotatePoint(turn, vector.data(), turned.data());
  return turned;
}

// An edge runs along one of the room's three axes. A pose is a rotation vector and a shift: moved from calibrated.
struct EdgeTerm {
  template <typename T>
  bool operator()(const T* lens, const T* pose, const T* room_turn, T* residual) const {
    const Eigen::Vector3<T> from = RayThrough(lens, ends[0]), to = RayThrough(lens, ends[1]);
    const Eigen::Vector3<T> along = Turned(pose, Turned(room_turn, axis.cast<T>().eval()));
    // The sine of its angle with the line from its middle to the vanishing point.
    const Eigen::Vector2<T> towards = along.template head<2>() - (from + to).template head<2>() * (along.z() / 2.0);
    const Eigen::Vector2<T> edge = (to - from).template head<2>();
    residual[0] = (edge.x() * towards.y() - edge.y() * towards.x()) / (edge.norm() * towards.norm() * sigma_rad);
    return true;
  }

  std::array<Eigen::Vector2d, 2> ends;
  Eigen::Vector3d axis;
  double sigma_rad;
};

// A landmark is where a frame shows it. Its unknowns are two steps across its first ray, and its nearness.
struct SightTerm {
  template <typename T>
  bool operator()(const T* lens, const T* pose, const T* landmark, T* residuals) const {
    using std::exp;
    const Eigen::Vector3<T> ray = axes.cast<T>() * Eigen::Vector3<T>(landmark[0], landmark[1], T(1));
    const Eigen::Vector2<T> straight = (Turned(pose, ray) + landmark[2] * Eigen::Vector3<T>(pose + 3)).hnormalized();
    const Eigen::Vector2<T> expected =
        Eigen::Vector2<T>(lens + LensAt::kCentre) +
        straight * (exp(lens[LensAt::kZoom]) / (1.0 + lens[LensAt::kBarrel] * straight.squaredNorm()));
    Eigen::Vector2<T>::Map(residuals) = whitening * (expected + by_readout * lens[LensAt::kReadout] - point);
    return true;
  }

  Eigen::Matrix3d axes;  // The last is the first ray.
  Eigen::Vector2d point, by_readout;
  Eigen::Matrix2d whitening;
};

}  // namespace driftless
