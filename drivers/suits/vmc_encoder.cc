#include "drivers/suits/layout.h"
#include "drivers/suits/osc.h"
#include "drivers/suits/vmc.h"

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

class Encoder : public PoseEncoder {
 public:
  explicit Encoder(const CodecOptions& options) : is_slimevr_(options.Is("style", "slimevr")) {
    if (const auto file = options.settings.find("avatar"); file != options.settings.end())
      UseAvatar(ReadAvatar(file->second));
    if (is_slimevr_ || options.Is("upper_chest", "fold")) is_moved_[FindBone("UpperChest")] = false;
    for (int bone = 0; is_slimevr_ && bone < kBoneCount; ++bone) {
      if (IsToes(bone) || Layout().joints[bone].parent == LayoutRoles()[Role::kHead]) is_moved_[bone] = false;
    }
    layout_ = LayoutOf(is_moved_);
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
    AddBones(actor, writer);
    if (is_slimevr_) return;
    for (const BlendShape& shape : actor.face) {
      writer.Add(kWeightAddress, "sf", std::string_view(shape.name).substr(0, kLongestName), {shape.weight});
    }
    if (!actor.face.empty()) writer.Add(kApplyAddress, "");
    writer.Reserve(kStatusBytes);
    add_ok();
    add_time();
  }

  std::vector<std::string> Dropped(const ActorPose& actor) override {
    std::vector<std::string> dropped = mappers_.DroppedJoints(actor);
    if (is_slimevr_ && !actor.face.empty()) dropped.emplace_back("the face");
    if (actor.time_code) dropped.emplace_back("the time code");
    return dropped;
  }

 private:
  void UseAvatar(Avatar avatar) {
    avatar_legs_.emplace([&](Role role) { return *avatar[LayoutRoles()[role]]; });
    for (int bone = 0; bone < kBoneCount; ++bone) {
      const int parent = Layout().joints[bone].parent;
      const Eigen::Vector3d start = bone == 0 ? Eigen::Vector3d::Zero() : *avatar[parent];
      is_moved_[bone] = avatar[bone].has_value();
      avatar[bone] = avatar[bone].value_or(start);
      avatar_offsets_.emplace_back(*avatar[bone] - start);
    }
  }

  Eigen::Vector3d HipsOfAvatar(const ActorPose& actor) const {
    const Legs legs([&](Role role) { return RestPosition(*actor.rig, role); });
    const Eigen::Vector3d reach = actor.pose[0] * legs.top_from_hips - legs.ankles;
    return avatar_legs_->ankles + avatar_legs_->length_m / legs.length_m * reach -
           actor.pose[0].rotation * avatar_legs_->top_from_hips;
  }

  // A body bone that is not moved still goes out, unturned, for receivers that keep their own list of bones.
  void AddBones(const ActorPose& actor, osc::BundleWriter& writer) {
    const RigMapper& mapper = mappers_.Map(actor);
    for (int bone = 0, next_joint = 0; bone < kBoneCount; ++bone) {
      const int joint = is_moved_[bone] ? next_joint++ : -1;
      if (bone >= kBodyBones ? joint < 0 || mapper.SourceOf(joint) < 0 : is_slimevr_ && IsToes(bone)) continue;
      Rigid3d transform = joint < 0 ? Rigid3d() : mapper.parent_from_joint()[joint];
      if (avatar_legs_) {
        transform.translation = bone == 0 && !is_slimevr_ ? HipsOfAvatar(actor) : avatar_offsets_[bone];
      } else if (is_slimevr_) {
        transform.translation.setZero();
      }
      AddTransform(kBoneAddress, Layout().joints[bone].name, transform, writer);
    }
  }

  bool is_slimevr_;  // One bundle with the time first, pinned hips, and no lengths but an avatar's.
  BoneSet is_moved_ = BoneSet().set();
  Skeleton layout_;  // Those bones.
  std::optional<Legs> avatar_legs_;
  std::vector<Eigen::Vector3d> avatar_offsets_;
  LayoutMappers mappers_{layout_};
};

}  // namespace

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options) { return std::make_unique<Encoder>(options); }

}  // namespace driftless::vmc
