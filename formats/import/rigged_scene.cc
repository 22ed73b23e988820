#include "formats/import/rigged_scene.h"

#include <algorithm>

#include "base/error.h"
#include "formats/import/rest_pose.h"
#include "motion/figure.h"
#include "motion/suit_recording.h"
#include "motion/survey.h"

namespace driftless {
namespace {

// Quarter turns are meant exactly: the figure was built along another axis. Any other lean is that of a pose.
Eigen::Quaterniond TurnUpright(const Figure& figure) {
  constexpr double kLeastCosine = 0.985;
  Eigen::Vector3d up = figure.LongAxis();
  Eigen::Index axis = 0;
  if (up.cwiseAbs().maxCoeff(&axis) > kLeastCosine) up = std::copysign(1, up[axis]) * Eigen::Vector3d::Unit(axis);
  return ShortestTurn(up, Eigen::Vector3d::UnitY());
}

// A motion keeps its size if that is a person's. Suits' programs also state wrong units.
double SizeOf(double leg_m, RiggedScene::Use use) {
  constexpr double kUsualLegM = 0.8;
  if (!std::isfinite(leg_m) || leg_m < 1e-6 || leg_m > 1e6) throw InputError("its legs have no length, or no end");
  const std::optional<LengthUnit> unit = use == RiggedScene::Use::kMotion ? InferLengthUnit(leg_m) : std::nullopt;
  return unit ? 1 / unit->metres : leg_m / kUsualLegM;
}

Pose WithoutTurns(const Skeleton& skeleton, Pose pose) {
  const std::vector<Rigid3d> world = WorldPoses(skeleton, pose);
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    pose[joint] = {.translation = world[joint].translation};
    if (joint > 0) pose[joint].translation -= world[skeleton.joints[joint].parent].translation;
  }
  return pose;
}

// Some exporters give each mesh a copy of the skeleton: joints of the same name in the same place.
std::vector<Binding::Bond> BondsOf(const RiggedScene& rigged, const Eigen::Affine3d& standing_from_file) {
  constexpr double kSamePlaceM = 0.002;
  const std::vector<Eigen::Affine3d> places = FileFromNodes(rigged.scene.nodes);
  const std::vector<Rigid3d> joints = WorldPoses(rigged.bones.skeleton, rigged.rest);
  const auto bond = [&](int node, int joint) {
    const Rigid3d back = joints[joint].Inverse();
    return Binding::Bond{node, joint,
                         Eigen::Translation3d(back.translation) * back.rotation * standing_from_file * places[node]};
  };
  std::vector<Binding::Bond> bonds;
  std::map<std::string, int> joint_named;
  std::vector<bool> follows(places.size());
  for (int joint = 0; joint < std::ssize(joints); ++joint) {
    const int node = rigged.bones.nodes[joint];
    if (!std::isnormal(bonds.emplace_back(bond(node, joint)).joint_from_node.linear().determinant()))
      throw InputError("a bone has no size");
    joint_named.emplace(rigged.scene.nodes[node].name, joint);
    follows[node] = true;
  }
  for (const int index : ParentsFirst(rigged.scene.nodes)) {
    const SceneNode& node = rigged.scene.nodes[index];
    follows[index] = follows[index] || (node.parent >= 0 && follows[node.parent]);
    const auto twin = joint_named.find(node.name);
    if (follows[index] || !node.is_joint || node.name.empty() || twin == joint_named.end() ||
        bonds.size() > 8 * joints.size())
      continue;
    const Binding::Bond copy = bond(index, twin->second);
    if (copy.joint_from_node.translation().norm() < kSamePlaceM &&
        std::isnormal(copy.joint_from_node.linear().determinant()))
      bonds.push_back(copy);
  }
  return bonds;
}

}  // namespace

RiggedScene::RiggedScene(std::variant<GltfFile, FbxFile> read, const std::optional<std::filesystem::path>& joint_map,
                         Use use)
    : file(std::move(read)),
      scene(saved()),
      bones(FindSkeleton(scene, vrm() != nullptr ? vrm()->bones : std::map<std::string, int>(), joint_map)) {
  Eigen::Affine3d standing_from_file = scene.stage_from_file;
  bool has_own_axes = true;
  if (MissingRoles(bones.humanoid).empty()) {
    const bool rests = vrm() != nullptr || PutAtRest(bones, scene);
    const Figure figure(bones.skeleton, bones.humanoid,
                        bones.PoseOf(scene.stage_from_file, FileFromNodes(scene.nodes)));
    size = SizeOf(figure.LegLength(), use);
    if (rests) standing_from_file.prerotate(vrm() != nullptr ? vrm()->turn_to_face_forwards() : TurnUpright(figure));
    has_own_axes = vrm() == nullptr && (use == Use::kCharacter || !rests);
    CompleteChannels(bones.skeleton.joints[bones.humanoid[Role::kHips]]);
  }
  CompleteChannels(bones.skeleton.joints[0]);
  standing_from_file.prescale(1 / size);
  rest = bones.PoseOf(standing_from_file, FileFromNodes(scene.nodes));
  if (!has_own_axes) rest = WithoutTurns(bones.skeleton, rest);
  for (std::size_t joint = 0; joint < rest.size(); ++joint) {
    if (!(rest[joint].translation.norm() < 1e6)) throw InputError("a bone has no place");
    bones.skeleton.joints[joint].offset = rest[joint].translation;
  }
  binding = {Eigen::Scaling(1 / size) * scene.stage_from_file, BondsOf(*this, standing_from_file)};
}

}  // namespace driftless
