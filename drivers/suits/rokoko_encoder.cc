#include <fmt/format.h>
#include <lz4frame.h>

#include <nlohmann/json.hpp>

#include "drivers/suits/checks.h"
#include "drivers/suits/layout.h"
#include "drivers/suits/rokoko.h"

namespace driftless::rokoko {
namespace {

std::string JsonString(const std::string& text) { return nlohmann::json(CheckedName(text)).dump(); }

std::string PlaceFields(const Rigid3d& sent) {
  const auto& [q, p] = sent;
  return fmt::format(R"("position":{{"x":{:.5f},"y":{:.5f},"z":{:.5f}}},)"
                     R"("rotation":{{"x":{:.5f},"y":{:.5f},"z":{:.5f},"w":{:.5f}}})",
                     p.x(), p.y(), p.z(), q.x(), q.y(), q.z(), q.w());
}

std::string JointField(std::string_view key, const Rigid3d& sent) {
  return fmt::format(R"("{}":{{{}}})", key, PlaceFields(sent));
}

std::string PropObjects(const std::vector<Prop>& props) {
  std::string objects;
  for (const auto& [name, world_from_prop] : props) {
    objects += fmt::format(R"({}{{"name":{},"color":[128,128,128],"type":0,{}}})", objects.empty() ? "" : ",",
                           JsonString(name), PlaceFields(Mirrored(world_from_prop)));
  }
  return objects;
}

// The key of the end site that the stream sends as a joint, or none.
std::string TipKey(const std::string& key) {
  constexpr std::string_view kLastBone = "Distal";
  if (key.ends_with(kLastBone)) return key.substr(0, key.size() - kLastBone.size()) + "Tip";
  return key.ends_with("Toe") ? key + "End" : "";
}

std::string Compress(const std::string& text) {
  std::string frame(LZ4F_compressFrameBound(text.size(), nullptr), '\0');
  frame.resize(LZ4F_compressFrame(frame.data(), frame.size(), text.data(), text.size(), nullptr));
  return frame;
}

// Unlike Studio, it gives each actor a datagram of its own.
class Encoder : public PoseEncoder {
 public:
  explicit Encoder(const CodecOptions& options) : compresses_(options.Is("compression", "lz4")) {}

  void Encode(const ActorPose& actor, Messages& messages) override {
    const RigMapper& mapper = mappers_.Map(actor);
    const bool left = HasGlove(mapper, 0), right = HasGlove(mapper, 1);
    // Only names tell actors apart.
    const std::string name = actor.name.empty() && actor.id != 0 ? fmt::format("Actor {}", actor.id) : actor.name;
    const std::string text = fmt::format(
        R"({{"version":{},"fps":{:.1f},"scene":{{"timestamp":{:.6f},"actors":[{{"name":{},"color":[128,128,128],)"
        R"("meta":{{"hasGloves":{},"hasLeftGlove":{},"hasRightGlove":{},"hasBody":true,"hasFace":{}}},)"
        R"("dimensions":{{"totalHeight":{:.5f},"hipHeight":{:.5f}}},"body":{{{}}}{}}}],"props":[{}]}}}})",
        kVersion, Rate(actor), actor.stamp.value, JsonString(name), left || right, left, right, !actor.face.empty(),
        actor.rig->height_m, actor.rig->skeleton.joints[0].offset.y(), fmt::join(JointFields(mapper), ","),
        FaceField(actor), PropObjects(actor.props));
    messages.push_back(compresses_ ? Compress(text) : text);
  }

  std::vector<std::string> Dropped(const ActorPose& actor) override {
    std::vector<std::string> dropped = mappers_.DroppedJoints(actor);
    if (actor.time_code) dropped.emplace_back("the time code");
    return dropped;
  }

 private:
  // From the time since the actor's last pose.
  double Rate(const ActorPose& actor) {
    constexpr double kUsualRate = 30, kShortestStepS = 1e-3;
    const auto [last, is_first] = last_times_s_.try_emplace(actor.id, actor.stamp.value);
    const double step_s = actor.stamp.value - std::exchange(last->second, actor.stamp.value);
    return step_s >= kShortestStepS ? std::round(1 / step_s) : kUsualRate;
  }

  bool HasGlove(const RigMapper& mapper, int side) const {
    for (int finger = 1; finger <= kGloveJoints; ++finger) {
      if (mapper.SourceOf(layout_.hands[side] + finger) >= 0) return true;
    }
    return false;
  }

  std::vector<std::string> JointFields(const RigMapper& mapper) const {
    constexpr double kLastDecimal = 1e-5;
    std::vector<std::string> fields;
    for (int index = 0; index < std::ssize(layout_.rest); ++index) {
      const Joint& joint = mapper.skeleton().joints[index];
      const Rigid3d& world_from_joint = mapper.world_from_joint()[index];
      Rigid3d sent = Mirrored(world_from_joint);
      sent.rotation *= layout_.rest[index];
      // On a hand, the exact identity would mean that there is no data.
      if (joint.name.ends_with("Hand") && sent.rotation.vec().isZero(kLastDecimal)) sent.rotation.x() = kLastDecimal;
      fields.push_back(JointField(joint.name, sent));
      if (const std::string tip = TipKey(joint.name); !tip.empty()) {
        sent.translation = Mirrored({.translation = world_from_joint * *joint.end_site}).translation;
        fields.push_back(JointField(tip, sent));
      }
    }
    return fields;
  }

  static std::string FaceField(const ActorPose& actor) {
    if (actor.face.empty()) return "";
    std::string field = R"(,"face":{"faceId":"face")";
    for (const auto& [name, weight] : actor.face)
      field += fmt::format(",{}:{:.5f}", JsonString(name), weight * kFullWeight);
    return field + "}";
  }

  bool compresses_;
  const Layout& layout_ = LayoutWith(true, true);
  LayoutMappers mappers_{layout_.skeleton};
  std::map<int, double> last_times_s_;
};

}  // namespace

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options) { return std::make_unique<Encoder>(options); }

}  // namespace driftless::rokoko
