#include "simulation/floor_path.h"

#include <cmath>

namespace driftless::simulation {
namespace {

constexpr double kSpacingM = 0.02;

}  // namespace

Place Shifted(const Place& place, double left_m, double forward_m) {
  const double sine = std::sin(place.z()), cosine = std::cos(place.z());
  return place + Place(left_m * cosine + forward_m * sine, forward_m * cosine - left_m * sine, 0);
}

FloorPath::FloorPath(Random& random)
    : direction_(random.Sign()), phases_(random.InBox(Eigen::Vector3d::Zero(), Eigen::Vector3d::Constant(2 * kPi))) {}

Eigen::Vector2d FloorPath::PointAt(double angle) const {
  const double swell = 0.11 * std::sin(0.61 * angle + phases_[0]) + 0.06 * std::sin(2.3 * angle + phases_[1]);
  const double bearing = direction_ * angle + phases_[2];
  return kMaxRadiusM * (0.83 + swell) * Eigen::Vector2d(std::sin(bearing), std::cos(bearing));
}

Place FloorPath::At(double distance_m) {
  constexpr double kProbe = 1e-4;
  const auto index = static_cast<std::size_t>(distance_m / kSpacingM);
  while (places_.size() < index + 2) {
    const Eigen::Vector2d point = PointAt(angle_);
    const Eigen::Vector2d tangent = (PointAt(angle_ + kProbe) - point) / kProbe;
    const double previous = places_.empty() ? 0 : places_.back().z();
    const double turn = std::remainder(std::atan2(tangent.x(), tangent.y()) - previous, 2 * kPi);
    places_.emplace_back(point.x(), point.y(), previous + turn);
    angle_ += kSpacingM / tangent.norm();
  }
  const double fraction = distance_m / kSpacingM - static_cast<double>(index);
  return places_[index] + fraction * (places_[index + 1] - places_[index]);
}

Place FloorPath::Slope(double distance_m) { return (At(distance_m + kSpacingM) - At(distance_m)) / kSpacingM; }

}  // namespace driftless::simulation
