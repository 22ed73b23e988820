#include <fmt/core.h>

#include "base/error.h"
#include "base/line_reader.h"
#include "drivers/suits/vmc.h"
#include "formats/gltf/gltf_file.h"

namespace driftless::vmc {
namespace {

Avatar PlaceBones(const GltfFile& gltf) {
  if (!gltf.vrm) throw InputError("it has no VRM humanoid");
  const std::vector<Eigen::Affine3d> places = FileFromNodes(gltf.scene.nodes);
  Avatar avatar(kBoneCount);
  for (const auto& [name, node] : gltf.vrm->bones) {
    if (const int bone = FindBone(name); bone >= 0)
      avatar[bone] = gltf.vrm->turn_to_face_forwards() * places[node].translation();
  }
  return avatar;
}

void CheckAvatar(const Avatar& avatar) {
  using enum Role;
  constexpr double kLargestM = 100;
  constexpr double kShortestM = 0.001;
  for (int bone = 0; bone < kBoneCount; ++bone) {
    if (IsRequired(bone) && !avatar[bone])
      throw InputError(fmt::format("it has no {} bone", Layout().joints[bone].name));
    const bool is_near = !avatar[bone] || avatar[bone]->norm() <= kLargestM;
    if (!is_near) throw InputError(fmt::format("a bone is more than {} m from its origin", kLargestM));
  }
  const auto span = [&](Role from, Role to) -> Eigen::Vector3d {
    return *avatar[LayoutRoles()[to]] - *avatar[LayoutRoles()[from]];
  };
  if (span(kLeftFoot, kLeftUpperLeg).y() < kShortestM || span(kRightHand, kLeftHand).x() < kShortestM) {
    throw InputError("it does not stand and face as VRM prescribes");
  }
}

}  // namespace

Avatar ReadAvatar(const std::filesystem::path& path) try {
  Avatar avatar = PlaceBones(ReadGltf(path));
  CheckAvatar(avatar);
  return avatar;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}; give the avatar's .vrm file, of version 0.x or 1.0.", Printable(path.string()),
                               error.what()));
}

}  // namespace driftless::vmc
