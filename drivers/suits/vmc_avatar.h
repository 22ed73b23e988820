#pragma once

#include <filesystem>

#include "drivers/suits/vmc.h"
#include "formats/scene/expressions.h"

namespace driftless::vmc {

// In the T-pose, and in our axes. The parent node need not be a humanoid bone.
struct AvatarBone {
  Eigen::Vector3d place = Eigen::Vector3d::Zero();
  int parent = -1;                                   // The nearest humanoid bone above it.
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();  // In the parent node's frame and scale.
  Eigen::Quaterniond avatar_from_node = Eigen::Quaterniond::Identity();
  Eigen::Quaterniond avatar_from_parent_node = Eigen::Quaterniond::Identity();
};

struct Avatar {
  std::array<std::optional<AvatarBone>, kBoneCount> bones;
  Eigen::Affine3d hips_parent_from_avatar = Eigen::Affine3d::Identity();
  std::vector<Expression> expressions;
};

// Reads VRM 0.x or 1.0. Throws InputError.
Avatar ReadAvatar(const std::filesystem::path& path);

// As a control rig has it: the humanoid bones alone, unturned and unscaled at rest.
Avatar Normalized(Avatar avatar);

// How far each bone has turned from the T-pose, in the world. One without a turn stays at rest on its parent.
using BoneTurns = std::array<std::optional<Eigen::Quaterniond>, kBoneCount>;

// The local transform of the bone's node, with the hips at rest. The identity if the avatar lacks the bone.
Rigid3d ParentNodeFromBone(const Avatar& avatar, const BoneTurns& turns, int bone);

// In the world, to a bone that the avatar has.
Eigen::Vector3d SpanFromHips(const Avatar& avatar, const BoneTurns& turns, int bone);

}  // namespace driftless::vmc
