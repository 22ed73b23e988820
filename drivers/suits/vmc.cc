#include "drivers/suits/vmc.h"

#include <algorithm>
#include <unordered_map>

#include "drivers/suits/layout.h"
#include "motion/joint_names.h"

namespace driftless {
namespace vmc {
namespace {

constexpr LayoutRow kTrunk[] = {
    {"Hips", "", {0, 0.95, 0}},       {"Spine", "", {0, 0.09, 0}}, {"Chest", "", {0, 0.12, 0}},
    {"UpperChest", "", {0, 0.13, 0}}, {"Neck", "", {0, 0.2, 0}},   {"Head", "", {0, 0.1, 0.01}, {{0, 0.16, 0}}},
};
constexpr LayoutRow kLimbs[] = {
    {"*Shoulder", "UpperChest", {0.03, 0.14, 0}},
    {"*UpperArm", "", {0.15, -0.01, 0}},
    {"*LowerArm", "", {0.28, 0, 0}},
    {"*Hand", "", {0.255, 0, 0}, {{0.175, 0, 0}}},
    {"*UpperLeg", "Hips", {0.09, -0.03, 0}},
    {"*LowerLeg", "", {0, -0.425, 0}},
    {"*Foot", "", {0, -0.415, 0}, {{0, -0.08, 0.2}}},
    {"*Toes", "", {0, -0.06, 0.14}, {{0, -0.02, 0.06}}},
};
constexpr LayoutRow kFace[] = {
    {"LeftEye", "Head", {0.032, 0.05, 0.07}},
    {"RightEye", "Head", {-0.032, 0.05, 0.07}},
    {"Jaw", "Head", {0, 0, 0.02}},
};
constexpr LayoutRow kThumb[] = {
    {"*ThumbProximal", "*Hand", {0.025, -0.01, 0.025}},  // The metacarpal.
    {"*ThumbIntermediate", "", {0.03, 0, 0.03}},
    {"*ThumbDistal", "", {0.023, 0, 0.023}, {{0.018, 0, 0.018}}},
};

Skeleton MakeLayout() {
  Skeleton layout;
  AddRows(layout, kTrunk);
  AddRows(layout, kLimbs, "Left");
  AddRightRows(layout, kLimbs, "Right");
  AddRows(layout, kFace);
  for (const auto& [side, add] : {std::pair{std::string("Left"), &AddRows}, {"Right", &AddRightRows}}) {
    add(layout, std::span(kThumb), side);
    const std::string hand = side + "Hand";
    for (const auto& [finger, z] :
         {std::pair{"Index", 0.027}, {"Middle", 0.007}, {"Ring", -0.012}, {"Little", -0.03}}) {
      const LayoutRow rows[] = {{"*Proximal", hand, {0.088, 0, z}},
                                {"*Intermediate", "", {0.04, 0, 0}},
                                {"*Distal", "", {0.025, 0, 0}, {{0.022, 0, 0}}}};
      add(layout, std::span(rows), side + finger);
    }
  }
  return layout;
}

}  // namespace

const Skeleton& Layout() {
  static const Skeleton layout = MakeLayout();
  return layout;
}

Skeleton LayoutOf(const BoneSet& bones) {
  const std::vector<Joint>& all = Layout().joints;
  Skeleton layout;
  std::array<int, kBoneCount> joint_of{};
  for (int bone = 0; bone < kBoneCount; ++bone) {
    if (!bones[bone]) continue;
    joint_of[bone] = static_cast<int>(layout.joints.size());
    Joint& joint = layout.joints.emplace_back(all[bone]);
    if (bone == 0) continue;
    for (; !bones[joint.parent]; joint.parent = all[joint.parent].parent) joint.offset += all[joint.parent].offset;
    joint.parent = joint_of[joint.parent];
    if (IsToes(bone)) layout.joints[joint.parent].end_site.reset();
  }
  return layout;
}

const Humanoid& LayoutRoles() {
  static const Humanoid roles = RecognizeRoles(Layout());
  return roles;
}

int FindBone(std::string_view name) {
  static const std::unordered_map<std::string_view, int> bones = [] {
    std::unordered_map<std::string_view, int> by_name;
    for (int bone = 0; bone < kBoneCount; ++bone) by_name[Layout().joints[bone].name] = bone;
    return by_name;
  }();
  const auto found = bones.find(name);
  return found == bones.end() ? -1 : found->second;
}

bool IsRequired(int bone) {
  static const std::vector<Role> required = MissingRoles(EmptyHumanoid());
  return std::ranges::any_of(required, [&](Role role) { return LayoutRoles()[role] == bone; });
}

bool IsToes(int bone) { return bone == LayoutRoles()[Role::kLeftToes] || bone == LayoutRoles()[Role::kRightToes]; }

bool IsThumb(int bone) { return bone >= kBodyBones && Layout().joints[bone].name.find("Thumb") != std::string::npos; }

}  // namespace vmc

Protocol VmcProtocol() {
  return {.name = "vmc",
          .output_name = "vmc",
          .usual_port = 39539,
          .has_one_actor = true,
          .encoder_settings = {{"upper_chest", {"keep", "fold"}},
                               {"avatar", {}},
                               {"bones", {"original", "normalized"}},
                               {"presets", {"auto", "on", "off"}},
                               {"preset_names", {"vrm0", "vrm1"}},
                               {"camera", {"off", "on"}},
                               {"style", {"standard", "slimevr"}}},
          .make_decoder = vmc::MakeDecoder,
          .make_encoder = vmc::MakeEncoder};
}

}  // namespace driftless
