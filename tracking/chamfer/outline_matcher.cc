#include "tracking/chamfer/outline_matcher.h"

#include "cuda/contract/backend.h"
#include "cuda/contract/formulas.h"
#include "tracking/chamfer/body_mesh.h"
#include "tracking/chamfer/part_models.h"

namespace driftless {

void OutlineMatcher::SetBody(const Body& body) {
  UpdateMesh(body, mesh_);
  silhouette_.SetMesh(mesh_);
  mask_bias_px_ = body.mask_bias_px();
}

const OutlineMatches& OutlineMatcher::Match(const Camera& camera, const PosedBody& posed,
                                            const Rigid3d& stage_from_body, const Mask& mask,
                                            std::span<const Sphere> others, double reach_m) {
  const Rigid3d camera_from_body = camera.camera_from_stage * stage_from_body;
  const GridMaker grids(camera);
  const Grid grid = grids.GridOf(mask.window);
  field_.Compute(grid.width, grid.height, mask.cells);
  std::array<Affine, kMaxBones> room;
  silhouette_.Render(grid, grids.CoversOf(others, grid), BonesInCamera(posed, camera_from_body, room));
  Probes probes;
  PlaceProbes(posed, camera_from_body, probes);
  std::copy_n(Presence(grid, mask.cells, probes, {}).begin(), kPartCount, matches_.presence.begin());

  matches_.points.clear();
  for (std::size_t index = 0; index < silhouette_.outline().size(); ++index) {
    const OutlinePoint& point = silhouette_.outline()[index];
    const double pixel_m = point.position.z / camera.fx;
    PartSums alone;
    AddPoint(grid, field_.distances().data(), point, {.margin = static_cast<float>(mask_bias_px_ * pixel_m)},
             static_cast<float>(reach_m), alone);
    const double weight = alone.matched_length;
    if (!(weight > 0.01 * point.length)) continue;
    // The sums' last column is the margin's, whose derivative is 1.
    const Eigen::Vector3d in_camera = Eigen::Vector3d(alone.hessian[3], alone.hessian[6], alone.hessian[8]) / weight;
    matches_.points.push_back({silhouette_.outline_ends()[index], point.part, alone.gradient[3] / weight,
                               camera.camera_from_stage.rotation.conjugate() * in_camera, pixel_m,
                               kInformationPerMetre * weight});
  }
  return matches_;
}

}  // namespace driftless
