#include "tracking/estimation/terms/outline.h"

#include <algorithm>

namespace driftless {

void OutlineTerm::Add(Linkage& linkage, const Camera& camera, double reach_m, Equations& equations) {
  // Only to keep a step finite where the picture says nothing.
  constexpr std::array kPlacementSigmas = {0.3, 0.3, 0.3, 0.1};
  for (int index = 0; index < KeySlots::kPlacementSize; ++index) {
    const int slot = linkage.slots().hips + index;
    equations.AddPrior(slot, equations.values[slot], kPlacementSigmas[index]);
  }

  const View& view = linkage.view();
  const OutlineMatches& matches =
      matcher_.Match(camera, linkage.posed(), linkage.stage_from_body(), *view.mask, view.others, reach_m);
  weight_ += view.weight;
  std::array<double, kPartCount> part_weights;
  for (int part = 0; part < kPartCount; ++part) {
    // Where a part that is mostly missing seems present, it has probably been fitted to something else.
    constexpr double kSeldom = 0.2, kMostly = 0.5;
    presence_[part] += view.weight * matches.presence[part];
    part_weights[part] = view.weight * matches.presence[part] *
                         std::clamp((presence_[part] / weight_ - kSeldom) / (kMostly - kSeldom), 0.0, 1.0);
  }
  // A part's points share most of their unknowns.
  for (int part = 0; part < kPartCount; ++part) {
    for (const OutlineMatch& match : matches.points) {
      if (match.part != part || part_weights[part] == 0) continue;
      if (linkage.row().is_full()) equations.Add(linkage.row());
      for (const int vertex : match.vertices) linkage.PullVertex(vertex, match.slope / 2);
      linkage.row().Add(linkage.slots().Of(Corrections::kMaskBias), match.pixel_m);
      const double speed = std::abs(linkage.VelocityOf(match.vertices[0]).dot(match.slope));
      linkage.EndRow(match.residual_m + kNoise.blur_s * speed, part_weights[part] * match.information);
    }
    equations.Add(linkage.row());
  }
}

void OutlineTerm::Forget() {
  weight_ = 0;
  presence_ = {};
}

void AddViewDepth(Linkage& linkage, const Viewpoint& viewpoint, Equations& equations) {
  const Eigen::Vector3d centre = linkage.stage_from_body().translation;
  const double sigma_share = linkage.view().is_crossed ? kNoise.crossed_depth_share : kNoise.view_depth_share;
  const auto miss =
      linkage.Linearise(ViewDepth{viewpoint, linkage.view().age_s, centre - viewpoint.position, sigma_share}, centre);
  linkage.PullCentre(linkage.PullOnUnknowns(miss));
  linkage.AddTo(equations, miss.residuals[0], 1);
}

}  // namespace driftless
