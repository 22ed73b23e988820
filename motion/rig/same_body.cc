#include "motion/rig/same_body.h"

#include <algorithm>
#include <cmath>

#include "motion/rig/joint_matcher.h"
#include "motion/survey.h"

namespace driftless {
namespace {

constexpr double kSameBoneM = 0.001;

struct BonePair {
  Eigen::Vector3d ours, theirs;
};

// The longest bone settles all but the twist, and the one that stands furthest out from it settles that.
Eigen::Quaterniond TurnOnto(const std::vector<BonePair>& bones) {
  constexpr double kLeastLeverM = 0.005;
  if (bones.empty()) return Eigen::Quaterniond::Identity();
  const BonePair main = std::ranges::max(bones, {}, [](const BonePair& bone) { return bone.ours.norm(); });
  if (main.ours.norm() < kSameBoneM) return Eigen::Quaterniond::Identity();
  const auto lever_m = [&](const BonePair& bone) { return bone.ours.cross(main.ours.normalized()).norm(); };
  const BonePair side = std::ranges::max(bones, {}, lever_m);
  return lever_m(side) < kLeastLeverM ? ShortestTurn(main.ours, main.theirs)
                                      : RotationFromAxes(main.ours, main.theirs, side.ours, side.theirs);
}

}  // namespace

std::optional<std::vector<RestChange>> RestOfSameBody(const Rig& rig, const Rig& like) {
  const std::vector<Joint>&ours = rig.skeleton.joints, &theirs = like.skeleton.joints;
  const std::vector<int> own_of = MatchJoints(rig, like.skeleton, like.humanoid);
  if (ours.size() != theirs.size() || std::ranges::count(own_of, -1) > 0) return std::nullopt;
  double scale = RestLegLength(rig.skeleton, rig.humanoid) / RestLegLength(like.skeleton, like.humanoid);
  if (std::abs(scale - 1) < kSameBoneM / 10) scale = 1;  // Files round their lengths.

  std::vector<RestChange> changes(ours.size());
  for (int joint = 0; joint < std::ssize(theirs); ++joint) {
    const Joint& own = ours[own_of[joint]];
    std::vector<BonePair> bones;
    for (std::size_t child = joint + 1; child < theirs.size(); ++child) {
      if (theirs[child].parent != joint) continue;
      if (ours[own_of[child]].parent != own_of[joint]) return std::nullopt;
      bones.push_back({ours[own_of[child]].offset, scale * theirs[child].offset});
    }
    // Exporters put end sites anywhere, so these need not agree.
    const std::optional<Eigen::Vector3d>& end = theirs[joint].end_site;
    const bool ends_alike =
        bones.empty() && end && own.end_site && std::abs(own.end_site->norm() - scale * end->norm()) < kSameBoneM;
    if (ends_alike) bones.push_back({*own.end_site, scale * *end});
    const Eigen::Quaterniond turn = TurnOnto(bones);
    if (std::ranges::any_of(bones,
                            [&](const BonePair& bone) { return (turn * bone.ours - bone.theirs).norm() > kSameBoneM; }))
      return std::nullopt;
    changes[own_of[joint]] = {turn, scale * theirs[joint].offset};
    if (own.end_site) changes[own_of[joint]].end_site = ends_alike ? bones[0].theirs : turn * *own.end_site;
  }
  return changes;
}

}  // namespace driftless
