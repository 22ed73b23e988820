#pragma once

#include "simulation/curve.h"
#include "simulation/performance.h"
#include "simulation/studio.h"

namespace driftless::simulation {

// Somebody who stands with the camera in their hands, and pans after the actor.
class CameraOperator {
 public:
  // The performance must outlive this.
  CameraOperator(const Studio& studio, const Performance& performance, double duration_s, std::uint32_t seed)
      : performance_(performance),
        seed_(seed),
        stand_(studio.camera.PositionOnStage()),
        random_(seed, Stream::kHands),
        sway_(Wander(random_, duration_s, 1.3, {0.04, 0.02, 0.04})),
        tremor_(Wander(random_, duration_s, 0.2, Eigen::Vector3d::Constant(0.004))) {}

  void Aim(double time_s, Studio& studio) const {
    constexpr double kLagS = 0.25;
    const Eigen::Vector3d hips = performance_.At(std::max(time_s - kLagS, 0.0))[kHips].translation;
    const Eigen::Vector3d target(hips.x(), 1, hips.z()), tremor = tremor_.At(time_s);
    AimCamera(stand_ + sway_.At(time_s), target + stand_.norm() * tremor, tremor.sum(), seed_, studio);
  }

 private:
  const Performance& performance_;
  std::uint32_t seed_;
  Eigen::Vector3d stand_;
  Random random_;
  Curve<Eigen::Vector3d> sway_, tremor_;
};

}  // namespace driftless::simulation
