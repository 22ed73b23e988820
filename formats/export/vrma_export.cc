#include "formats/export/vrma_export.h"

#include <algorithm>
#include <cctype>

#include "formats/export/body_scene.h"
#include "formats/gltf/writer/glb_writer.h"
#include "formats/import/rigged_scene.h"
#include "formats/solved/label.h"
#include "motion/face_names.h"
#include "motion/rig/body_chains.h"

namespace driftless {
namespace {

using VrmNames = std::multimap<int, std::string>;  // By the rig's joint.

std::string CamelCase(std::string_view role) {
  std::string name;
  for (std::size_t at = 0; at < role.size(); ++at)
    name += static_cast<char>(role[at] == '_' ? std::toupper(role[++at]) : role[at]);
  return name;
}

void NameFingers(const std::string& side, const BodyChains::Side& chains, VrmNames& names) {
  constexpr std::array kFingers = {"Thumb", "Index", "Middle", "Ring", "Little"};
  for (std::size_t finger = 0; finger < kFingers.size(); ++finger) {
    const auto bones =
        finger == 0 ? std::array{"Metacarpal", "Proximal", "Distal"} : std::array{"Proximal", "Intermediate", "Distal"};
    const int* joint = &chains.fingers[finger][finger == 0 ? 0 : 1];
    for (std::size_t bone = 0; bone < bones.size() && joint[bone] >= 0; ++bone)
      names.emplace(joint[bone], side + kFingers[finger] + bones[bone]);
  }
}

VrmNames NameBones(const Rig& rig) {
  VrmNames names;
  for (const Role role : kAllRoles) {
    if (rig.humanoid.Has(role)) names.emplace(rig.humanoid[role], CamelCase(RoleName(role)));
  }
  const BodyChains chains = FindBodyChains(rig.skeleton, rig.humanoid);
  const std::vector<int>& spine = chains.spine;
  names.emplace(spine.empty() ? 0 : spine.front(), "spine");  // VRM needs one.
  if (spine.size() >= 2) names.emplace(spine[spine.size() / 2], "chest");
  if (spine.size() >= 3) names.emplace(spine.back(), "upperChest");
  if (chains.jaw >= 0) names.emplace(chains.jaw, "jaw");
  for (const int side : {0, 1}) {
    const std::string word = side == 0 ? "left" : "right";
    if (!chains.sides[side].collar.empty()) names.emplace(chains.sides[side].collar.back(), word + "Shoulder");
    NameFingers(word, chains.sides[side], names);
  }
  return names;
}

// The rig's motion on VRM's bones alone. Only the hips may have translations.
Clip OnVrmBones(const RiggedClip& source, const Rig& rig, const Clip& timing) {
  using enum Channel;
  const std::vector<Rigid3d> rest = WorldPoses(rig.skeleton, ZeroPose(rig.skeleton));
  Skeleton skeleton;
  std::vector<int> shown, bone_of(rest.size(), -1);
  for (const auto& [joint, name] : NameBones(rig)) {
    int above = joint;
    while (above >= 0 && bone_of[above] < 0) above = rig.skeleton.joints[above].parent;
    const Eigen::Vector3d offset =
        rest[joint].translation - (above < 0 ? Eigen::Vector3d::Zero() : rest[above].translation);
    skeleton.joints.push_back(
        {name, above < 0 ? -1 : bone_of[above], offset, {}, {kYrotation, kXrotation, kZrotation}});
    bone_of[joint] = static_cast<int>(shown.size());
    shown.push_back(joint);
  }
  CompleteChannels(skeleton.joints[0]);
  Clip clip = Clip::OfFrames(skeleton, timing.frame_time_s(), timing.frame_count());
  Pose pose, world(rest.size());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    source.GetPose(frame, pose);
    ComputeWorldPoses(rig.skeleton, pose, world);
    for (int bone = 0; bone < std::ssize(shown); ++bone)
      clip.SetJoint(frame, bone,
                    bone == 0 ? world[0] : world[shown[skeleton.joints[bone].parent]].Inverse() * world[shown[bone]]);
  }
  return clip;
}

// Each is a node, whose X is the weight. A VRM character's own expressions are used too.
Json AddExpressions(const Delivery& delivery, SceneGraph& scene, Animation& animation) {
  std::vector<std::string> names = FacePresets();
  const std::size_t presets = names.size();
  const Vrm* vrm = delivery.character && delivery.character->rigged ? delivery.character->rigged->vrm() : nullptr;
  for (const Expression& own : vrm != nullptr ? vrm->expressions : std::vector<Expression>()) {
    const std::string key = ShapeKey(own.name);
    const bool is_preset = key.starts_with("look") || key == "neutral" || std::ranges::count(names, key, ShapeKey) > 0;
    if (!is_preset && !own.parts.empty()) names.push_back(own.name);
  }
  Json expressions = Json::object();
  const std::vector<FaceTrack> shown = ShowFace(delivery.motion.face, names);
  for (std::size_t index = 0; index < shown.size(); ++index) {
    if (shown[index].weights.empty()) continue;
    NodeTrack& track = animation.nodes.emplace_back(NodeTrack{static_cast<int>(scene.nodes.size())});
    for (const float weight : shown[index].weights) track.translations.emplace_back(weight, 0, 0);
    expressions[index < presets ? "preset" : "custom"][names[index]]["node"] = track.node;
    scene.nodes.push_back({.name = "expression_" + std::to_string(index)});
  }
  return expressions;
}

}  // namespace

void WriteVrma(const Delivery& delivery, std::ostream& bytes) {
  const RiggedClip source(delivery.motion.body);
  // Players scale the travel by the height of the hips, which a character's mesh tells best.
  Rig rig = *source.rig();
  if (delivery.character)
    rig.skeleton.joints[0].offset = PersonSizedRigOf(*delivery.character)->skeleton.joints[0].offset;
  const Clip clip = OnVrmBones(source, rig, delivery.motion.body.clip);
  auto [scene, binding] = SkeletonScene(clip.skeleton(), ZeroPose(clip.skeleton()), 1);
  Animation animation = AnimateNodes(clip, binding, scene);
  animation.name = AsLabel(delivery.name);
  animation.time_code = delivery.motion.time_code;

  Json extension = {{"specVersion", "1.0"}};
  for (std::size_t node = 0; node < scene.nodes.size(); ++node)
    extension["humanoid"]["humanBones"][scene.nodes[node].name]["node"] = node;
  if (Json expressions = AddExpressions(delivery, scene, animation); !expressions.empty())
    extension["expressions"] = std::move(expressions);
  GlbBuilder glb = BuildGlb(scene, animation, nullptr);
  glb.Add("extensionsUsed", "VRMC_vrm_animation");
  glb.json()["extensions"]["VRMC_vrm_animation"] = std::move(extension);
  std::move(glb).Write(bytes);
}

}  // namespace driftless
