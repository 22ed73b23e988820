#include "tracking/chamfer/presence.h"

#include "cuda/contract/formulas.h"
#include "tracking/body/float3.h"

namespace driftless {

std::array<double, kPartCount> Presence(const PosedBody& posed, const Rigid3d& camera_from_body, const Grid& grid,
                                        std::span<const std::uint8_t> mask) {
  std::array<double, kPartCount> inside{}, count{};
  for (const Sphere& sphere : posed.spheres) {
    const Float2 cell = Project(grid.lens, ToFloat3(camera_from_body * sphere.centre));
    if (!IsOnGrid(grid, cell, 0)) continue;
    count[sphere.part] += 1;
    inside[sphere.part] += mask[NearestIndex(grid, cell)] != 0 ? 1 : 0;
  }
  for (int part = 0; part < kPartCount; ++part) {
    // A foot must be nearly whole: half of one is what the end of a trouser leg looks like.
    const bool is_foot = part == kLeftFoot || part == kRightFoot;
    inside[part] = count[part] > 0 ? std::pow(inside[part] / count[part], is_foot ? 4 : 1) : 1;
  }
  return inside;
}

}  // namespace driftless
