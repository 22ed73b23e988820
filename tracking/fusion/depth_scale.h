#pragma once

#include <Eigen/Core>
#include <array>

namespace driftless {

// A body 1 % too large for the actor is placed 1 % too far along every line of sight, which sinks its soles into the
// floor. This learns that one factor from where the soles usually are. Soles that are well above the floor, in a jump
// or a climb, have no say.
class DepthScale {
 public:
  explicit DepthScale(const Eigen::Vector3d& camera_position) : camera_position_(camera_position) {}

  // The body's lowest point was seen at this height, before correction, for `duration_s`.
  void Add(double lowest_m, double duration_s);

  double Factor() const;
  Eigen::Vector3d Correct(const Eigen::Vector3d& position, double factor) const {
    return camera_position_ + factor * (position - camera_position_);
  }

 private:
  static constexpr int kFactorCount = 81;
  static double FactorAt(int index);

  Eigen::Vector3d camera_position_;
  std::array<double, kFactorCount> log_likelihoods_{};  // Times seconds.
  double seconds_ = 0;
};

}  // namespace driftless
