#include "drivers/suits/layout.h"
#include "drivers/suits/osc.h"
#include "drivers/suits/vmc.h"
#include "drivers/suits/vmc_avatar.h"
#include "drivers/suits/vmc_face.h"
#include "motion/rig/grip.h"
#include "motion/survey.h"

namespace driftless::vmc {
namespace {

void AddTransform(std::string_view address, std::string_view name, const Rigid3d& transform,
                  osc::BundleWriter& writer) {
  const auto [q, p] = Mirrored(transform);
  writer.Add(address, "sfffffff", name, {p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w()});
}

// What decides how far the hips must move for the feet to stay where they are.
struct Legs {
  // `place` gives a role's position in the T-pose.
  explicit Legs(const auto& place) {
    using enum Role;
    const Eigen::Vector3d top = (place(kLeftUpperLeg) + place(kRightUpperLeg)) / 2;
    top_from_hips = top - place(kHips);
    ankles = (place(kLeftFoot) + place(kRightFoot)) / 2;
    length_m = top.y() - ankles.y();
    ankles.x() = top.x();
    ankles.z() = top.z();
  }

  Eigen::Vector3d top_from_hips;  // Between the hip joints.
  Eigen::Vector3d ankles;         // Below that.
  double length_m;
};

// The stage at the avatar's size, at which the actor's strides keep the avatar's feet on the floor.
class AvatarStage {
 public:
  AvatarStage(const Rig& rig, const Avatar& avatar)
      : actor_([&](Role role) { return RestPosition(rig, role); }),
        avatar_([&](Role role) { return avatar.bones[LayoutRoles()[role]]->place; }) {}

  Eigen::Vector3d Place(const Eigen::Vector3d& on_stage) const {
    return avatar_.ankles + avatar_.length_m / actor_.length_m * (on_stage - actor_.ankles);
  }

  Eigen::Vector3d Hips(const Rigid3d& stage_from_hips) const {
    return Place(stage_from_hips * actor_.top_from_hips) - stage_from_hips.rotation * avatar_.top_from_hips;
  }

 private:
  Legs actor_, avatar_;
};

std::optional<Avatar> AvatarOf(const CodecOptions& options) {
  const auto file = options.settings.find("avatar");
  if (file == options.settings.end()) return std::nullopt;
  Avatar avatar = ReadAvatar(file->second);
  if (options.Is("bones", "normalized") || options.Is("style", "slimevr")) return Normalized(std::move(avatar));
  return avatar;
}

class Encoder : public PoseEncoder {
 public:
  explicit Encoder(const CodecOptions& options)
      : is_slimevr_(options.Is("style", "slimevr")),
        sends_camera_(options.Is("camera", "on")),
        avatar_(AvatarOf(options)),
        face_(options, avatar_ ? avatar_->expressions : std::span<const Expression>()) {
    for (int bone = 0; avatar_ && bone < kBoneCount; ++bone) is_moved_[bone] = avatar_->bones[bone].has_value();
    if (is_slimevr_ || options.Is("upper_chest", "fold")) is_moved_[FindBone("UpperChest")] = false;
    for (int bone = 0; is_slimevr_ && bone < kBoneCount; ++bone) {
      if (IsToes(bone) || Layout().joints[bone].parent == LayoutRoles()[Role::kHead]) is_moved_[bone] = false;
    }
    layout_ = LayoutOf(is_moved_);
    for (const Joint& joint : layout_.joints) bone_of_joint_.push_back(FindBone(joint.name));
  }

  void Encode(const ActorPose& actor, Messages& messages) override {
    constexpr std::size_t kEthernetPayload = 1472;
    constexpr std::size_t kStatusBytes = 48;
    osc::BundleWriter writer(is_slimevr_ ? kLargestMessage : kEthernetPayload, messages);
    const auto add_time = [&] { writer.Add(kTimeAddress, "f", {}, {actor.stamp.value}); };
    const auto add_ok = [&] { writer.Add("/VMC/Ext/OK", "i", {}, {1}); };
    if (is_slimevr_) {
      add_time();
      add_ok();
    }
    AddTransform(kRootAddress, "root", {}, writer);  // Godot ignores it, so the travel is in the hips.
    const auto stage = avatar_ ? std::optional(AvatarStage(*actor.rig, *avatar_)) : std::nullopt;
    const BoneTurns turns = AddBones(actor, stage, writer);
    if (is_slimevr_) return;
    AddPropsAndCamera(actor, stage, turns, writer);
    for (const BlendShape& shape : face_.Translate(actor.face))
      writer.Add(kWeightAddress, "sf", shape.name, {shape.weight});
    if (!actor.face.empty()) writer.Add(kApplyAddress, "");
    writer.Reserve(kStatusBytes);
    add_ok();
    add_time();
  }

  void SetCamera(const std::optional<ShownCamera>& camera) override {
    if (sends_camera_) camera_ = camera;
  }

  std::vector<std::string> Dropped(const ActorPose& actor) override {
    std::vector<std::string> dropped = mappers_.DroppedJoints(actor);
    if (is_slimevr_ && !actor.face.empty()) dropped.emplace_back("the face");
    if (is_slimevr_ && !actor.props.empty()) dropped.emplace_back("the props");
    if (actor.time_code) dropped.emplace_back("the time code");
    return dropped;
  }

 private:
  // Suits rest the thumb anywhere from along the fingers to 45 degrees off them, and so do avatars. Each bone of the
  // avatar's is first laid along the actor's, and the last goes with the one before.
  void AlignThumbs(const Skeleton& actor, BoneTurns& turns) const {
    constexpr double kShortestM = 1e-4;
    Eigen::Quaterniond alignment = Eigen::Quaterniond::Identity();
    for (int joint = 0; joint < std::ssize(bone_of_joint_); ++joint) {
      const int bone = bone_of_joint_[joint], next = joint + 1;
      if (!IsThumb(bone)) {
        alignment.setIdentity();
        continue;
      }
      if (next < std::ssize(bone_of_joint_) && actor.joints[next].parent == joint) {
        const Eigen::Vector3d own = avatar_->bones[bone_of_joint_[next]]->place - avatar_->bones[bone]->place;
        const Eigen::Vector3d& actors = actor.joints[next].offset;
        if (own.norm() > kShortestM && actors.norm() > kShortestM) alignment = ShortestTurn(own, actors);
      }
      if (turns[bone]) *turns[bone] *= alignment;
    }
  }

  BoneTurns AddBones(const ActorPose& actor, const std::optional<AvatarStage>& stage, osc::BundleWriter& writer) {
    const RigMapper& mapper = mappers_.Map(actor);
    std::array<Rigid3d, kBoneCount> locals;
    BoneTurns turns;
    for (int joint = 0; joint < std::ssize(bone_of_joint_); ++joint) {
      const int bone = bone_of_joint_[joint];
      if (bone >= kBodyBones && mapper.SourceOf(joint) < 0) continue;
      turns[bone] = mapper.world_from_joint()[joint].rotation;
      locals[bone] = mapper.parent_from_joint()[joint];
      if (is_slimevr_) locals[bone].translation.setZero();
    }
    if (stage) {
      AlignThumbs(mapper.skeleton(), turns);
      for (int bone = 0; bone < kBoneCount; ++bone) locals[bone] = ParentNodeFromBone(*avatar_, turns, bone);
      if (!is_slimevr_) locals[0].translation = avatar_->hips_parent_from_avatar * stage->Hips(actor.pose[0]);
    }
    for (int bone = 0; bone < kBoneCount; ++bone) {
      // A body bone that is not moved still goes out, at rest, for receivers that keep their own list of bones.
      if (turns[bone] || (bone < kBodyBones && !(is_slimevr_ && IsToes(bone))))
        AddTransform(kBoneAddress, Layout().joints[bone].name, locals[bone], writer);
    }
    return turns;
  }

  // How far the avatar's build puts the parts that carry a prop from where the scaled stage has the actor's.
  Eigen::Vector3d CarriersShift(const ActorPose& actor, const Prop& prop, const AvatarStage& stage,
                                const BoneTurns& turns) const {
    Eigen::Vector3d shift = Eigen::Vector3d::Zero();
    for (const Grip::Hold& hold : GripOf(*actor.rig, actor.pose, prop.world_from_prop).holds) {
      if (!hold.carrier) continue;
      const Rigid3d actors = WorldPose(actor.rig->skeleton, actor.pose, actor.rig->humanoid[*hold.carrier]);
      shift += hold.weight * (stage.Hips(actor.pose[0]) + SpanFromHips(*avatar_, turns, LayoutRoles()[*hold.carrier]) -
                              stage.Place(actors.translation));
    }
    return shift;
  }

  void AddPropsAndCamera(const ActorPose& actor, const std::optional<AvatarStage>& stage, const BoneTurns& turns,
                         osc::BundleWriter& writer) const {
    const auto shown = [&](const Rigid3d& on_stage) {
      return stage ? Rigid3d{on_stage.rotation, stage->Place(on_stage.translation)} : on_stage;
    };
    for (const Prop& prop : actor.props) {
      Rigid3d place = shown(prop.world_from_prop);
      if (stage) place.translation += CarriersShift(actor, prop, *stage, turns);
      AddTransform("/VMC/Ext/Tra/Pos", std::string_view(prop.name).substr(0, kLongestName), place, writer);
    }
    if (!camera_) return;
    const Rigid3d about_face{Eigen::Quaterniond(0, 0, 1, 0)};  // Unity's cameras look along +Z.
    const auto [q, p] = Mirrored(shown(camera_->stage_from_camera * about_face));
    writer.Add("/VMC/Ext/Cam", "sffffffff", "Camera",
               {p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w(), ToDegrees(camera_->vertical_view_rad)});
  }

  bool is_slimevr_;    // One bundle with the time first, pinned hips, and no lengths but an avatar's.
  bool sends_camera_;  // Not unless asked, as it takes over a receiver's view.
  std::optional<ShownCamera> camera_;
  std::optional<Avatar> avatar_;
  FaceTranslator face_;
  BoneSet is_moved_ = BoneSet().set();
  Skeleton layout_;  // Those bones.
  std::vector<int> bone_of_joint_;
  LayoutMappers mappers_{layout_};
};

}  // namespace

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options) { return std::make_unique<Encoder>(options); }

}  // namespace driftless::vmc
