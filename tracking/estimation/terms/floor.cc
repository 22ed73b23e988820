#include "tracking/estimation/terms/floor.h"

#include <algorithm>

namespace driftless {

double OnFloor(double clearance_m, double vagueness_m, double rise_m_per_s) {
  constexpr double kAboveFloor = 0.2;  // Beside 1 for a point that is right on it.
  constexpr double kLeastSinking = 0.3;
  const double stillness = CauchyWeight(Squared(rise_m_per_s), kNoise.resting_m_per_s);
  const double squared_sigmas = Squared(clearance_m / vagueness_m);
  // Nothing is under the floor, so only a point above it can be doing something else.
  if (clearance_m < 0)
    return std::max(stillness, kLeastSinking) * std::sqrt(CauchyWeight(squared_sigmas, kNoise.sinking_sigmas));
  const double near = std::exp(-squared_sigmas / 2);
  return kNoise.hover_share * stillness * (1 + kAboveFloor) * near / (near + kAboveFloor);
}

void AddFloor(Linkage& linkage, const Viewpoint& viewpoint, const Gaussian& doubt, Equations& equations) {
  constexpr double kNegligible = 1e-3;
  const View& view = linkage.view();
  const FewSlots shared =
      SlotsOf({{Gaussian::kActor, ActorAt::kSize}, {Gaussian::CameraSlot(view.camera), CameraAt::kSize}});
  const Eigen::Matrix<double, SharedSize(1), SharedSize(1)> shared_covariance = doubt.covariance(shared, shared);

  const std::array<int, kPartCount> lowest = linkage.LowestVertices();
  const auto sigma_of = [](int part) {
    return part == kLeftFoot || part == kRightFoot ? kNoise.sole_m : kNoise.flesh_m;
  };
  std::array<Linearised<1, Linkage::kColumns>, kPartCount> clearances;
  // While the estimate has one part sunk, another that happens to be level with the floor is not what rests on it.
  double sunk_m = 0;
  for (int part = 0; part < kPartCount; ++part) {
    clearances[part] = linkage.Linearise(SeenClearance{viewpoint}, linkage.Vertex(lowest[part]));
    sunk_m = std::min(sunk_m, clearances[part].residuals[0] + sigma_of(part));
  }
  for (int part = 0; part < kPartCount; ++part) {
    const auto& clearance = clearances[part];
    const double sigma_m = sigma_of(part);
    const auto slopes = clearance.jacobian.tail<SharedSize(1)>();
    const double level_variance = slopes.dot(slopes * shared_covariance);
    const double vagueness_m = std::min(std::sqrt(Squared(sigma_m) + level_variance), kNoise.widest_floor_m);
    const double above_m = clearance.residuals[0] - sunk_m;
    const double weight = OnFloor(above_m > kNoise.flesh_m ? above_m : clearance.residuals[0], vagueness_m,
                                  linkage.VelocityOf(lowest[part]).y());
    if (weight < kNegligible) continue;
    linkage.PullVertex(lowest[part], linkage.PullOnUnknowns(clearance));
    linkage.AddTo(equations, clearance.residuals[0], view.weight * weight / Squared(sigma_m));
  }
}

}  // namespace driftless
