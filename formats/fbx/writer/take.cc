#include "formats/fbx/writer/take.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <string>

#include "formats/fbx/writer/entries.h"

namespace driftless {
namespace {

// KeyAttrFlags.
enum class BetweenKeys : std::int32_t { kHeld = 0x2, kLinear = 0x104 };

using KeyValues = std::vector<float>;

bool IsSteady(const KeyValues& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

class CurveWriter {
 public:
  CurveWriter(const FbxTimeline& timeline, int frame_count, std::int64_t layer, FbxDocument& document)
      : layer_(layer), document_(document), first_frame_(PackTimes({0})) {
    std::vector<std::int64_t> ticks(frame_count);
    for (int frame = 0; frame < frame_count; ++frame) ticks[frame] = timeline.TicksAt(frame);
    all_frames_ = PackTimes(std::move(ticks));
  }

  static PackedRecord PackTimes(std::vector<std::int64_t> ticks) {
    return PackedRecord::Of(FbxField("KeyTime", std::move(ticks)));
  }

  // A property of one or three numbers, with values for every frame or for all. three.js needs the three to have the
  // same keys.
  void Move(std::int64_t object, const std::string& property, const std::string& name, std::span<KeyValues> parts) {
    const bool is_steady = std::ranges::all_of(parts, IsSteady);
    if (is_steady) std::ranges::for_each(parts, [](KeyValues& values) { values.resize(1); });
    Move(object, property, name, parts, is_steady ? first_frame_ : all_frames_, BetweenKeys::kLinear);
  }

  void Move(std::int64_t object, const std::string& property, const std::string& name, std::span<KeyValues> parts,
            const PackedRecord& times, BetweenKeys between) {
    const auto part_name = [&](std::size_t part) {
      return "d|" + (parts.size() == 1 ? property : std::string(1, "XYZ"[part]));
    };
    std::vector<FbxRecord> entries;
    entries.reserve(parts.size());
    for (std::size_t part = 0; part < parts.size(); ++part) {
      entries.push_back(between == BetweenKeys::kHeld
                            ? FbxEntry(part_name(part), {"Integer", "", "A"}, static_cast<std::int32_t>(parts[part][0]))
                            : FbxEntry(part_name(part), kFbxMovingNumber, double{parts[part][0]}));
    }
    const std::int64_t node =
        document_.Add({"AnimationCurveNode", "AnimCurveNode"}, name, {FbxEntries(std::move(entries))});
    document_.Connect(node, layer_);
    document_.Connect(node, object, property);
    for (std::size_t part = 0; part < parts.size(); ++part)
      document_.Connect(AddCurve(std::move(parts[part]), times, between), node, part_name(part));
  }

 private:
  std::int64_t AddCurve(KeyValues values, const PackedRecord& times, BetweenKeys between) {
    constexpr auto kUsualWeights = std::bit_cast<float>(0x0d050d05);  // Of the tangents: a third each, in 16 bits.
    const auto count = static_cast<std::int32_t>(values.size());
    const FbxRecord curve = document_.NewObject({"AnimationCurve", "AnimCurve"}, "",
                                                {FbxField("Default", double{values[0]}), FbxField("KeyVer", 4009)});
    return document_.Add(curve,
                         {times, PackedRecord::Of(FbxField("KeyValueFloat", std::move(values))),
                          PackedRecord::Of(FbxField("KeyAttrFlags", std::vector{static_cast<std::int32_t>(between)})),
                          PackedRecord::Of(FbxField("KeyAttrDataFloat", KeyValues{0, 0, kUsualWeights, 0})),
                          PackedRecord::Of(FbxField("KeyAttrRefCount", std::vector{count}))});
  }

  std::int64_t layer_;
  FbxDocument& document_;
  PackedRecord first_frame_, all_frames_;
};

using VectorKeys = std::array<KeyValues, 3>;

void AppendKey(const Eigen::Vector3d& value, VectorKeys& keys) {
  for (int axis = 0; axis < 3; ++axis) keys[axis].push_back(static_cast<float>(value[axis]));
}

void AddNodeTrack(const NodeTrack& track, NodePose pose, const WrittenModel& model, CurveWriter& curves) {
  const auto frame_count =
      static_cast<int>(std::max({track.translations.size(), track.rotations.size(), track.scales.size()}));
  LclValues values = model.transform.rest;
  VectorKeys translations, rotations, scales;
  bool moves = !track.translations.empty();
  for (int frame = 0; frame < frame_count; ++frame) {
    if (!track.translations.empty()) pose.translation = KeyAt(track.translations, frame).cast<double>();
    if (!track.rotations.empty()) pose.rotation = KeyAt(track.rotations, frame).cast<double>().normalized();
    if (!track.scales.empty()) pose.scale = KeyAt(track.scales, frame).cast<double>();
    values = model.Values(pose, values.degrees);
    AppendKey(values.translation, translations);
    AppendKey(values.degrees, rotations);
    AppendKey(values.scale, scales);
    // A turn about a pivot needs a translation that keeps the node in its place.
    moves = moves || !(values.translation - model.transform.rest.translation).isZero(1e-6);
  }
  if (moves) curves.Move(model.id, "Lcl Translation", "T", translations);
  if (!track.rotations.empty()) curves.Move(model.id, "Lcl Rotation", "R", rotations);
  if (!track.scales.empty()) curves.Move(model.id, "Lcl Scaling", "S", scales);
}

void AddMorphTrack(const MorphTrack& track, const WrittenModel& model, CurveWriter& curves) {
  if (track.weights.empty() || track.morph >= std::ssize(model.channel_ids)) return;
  KeyValues percents = track.weights;
  for (float& percent : percents) percent *= 100;
  curves.Move(model.channel_ids[track.morph], "DeformPercent", "DeformPercent", std::span(&percents, 1));
}

// Unreal reads each frame's time code from curves, and takes none from a value that stands still without one.
void AddTimeCode(const Animation& animation, const FbxTimeline& timeline, std::int64_t root, CurveWriter& curves) {
  const auto first = TimeCodeAttributes(*animation.time_code);
  std::array<std::vector<std::int64_t>, first.size()> ticks;
  std::array<KeyValues, first.size()> values;
  for (int frame = 0; frame < animation.frame_count; ++frame) {
    const auto now = TimeCodeAttributes(TimeCodeAfter(*animation.time_code, frame / timeline.rate_hz()));
    for (std::size_t part = 0; part < now.size(); ++part) {
      const auto value = static_cast<float>(now[part].second);
      if (frame > 0 && value == values[part].back()) continue;
      ticks[part].push_back(timeline.TicksAt(frame));
      values[part].push_back(value);
    }
  }
  const auto add = [&](const char* name, std::vector<std::int64_t> times, KeyValues keys) {
    curves.Move(root, name, name, std::span(&keys, 1), CurveWriter::PackTimes(std::move(times)), BetweenKeys::kHeld);
  };
  for (std::size_t part = 0; part < first.size(); ++part)
    add(first[part].first, std::move(ticks[part]), std::move(values[part]));
  add("TCRate", {0}, {static_cast<float>(animation.time_code->frame_rate)});
}

}  // namespace

FbxRecord AddTake(const Animation& animation, const FbxTimeline& timeline, const ArrangedNodes& arranged,
                  std::span<const WrittenModel> models, FbxDocument& document) {
  if (animation.frame_count == 0) return {"Takes", {}, {FbxField("Current", "")}};
  std::string name = animation.name.empty() ? "Take 001" : animation.name;
  std::ranges::replace(name, '\0', '?');
  const std::int64_t start = 0, stop = timeline.stop_ticks();
  const std::int64_t stack = document.Add(
      {"AnimationStack", "AnimStack"}, name,
      {FbxEntries({FbxEntry("LocalStart", kFbxTime, start), FbxEntry("LocalStop", kFbxTime, stop),
                   FbxEntry("ReferenceStart", kFbxTime, start), FbxEntry("ReferenceStop", kFbxTime, stop)})});
  // Blender adds a layer's name to its actions', unless it is the take's.
  const std::int64_t layer = document.Add({"AnimationLayer", "AnimLayer"}, name, {});
  document.Connect(layer, stack);

  CurveWriter curves(timeline, animation.frame_count, layer, document);
  for (const NodeTrack& track : animation.nodes)
    AddNodeTrack(track, arranged.nodes[track.node].rest, models[track.node], curves);
  for (const MorphTrack& track : animation.morphs)
    AddMorphTrack(track, models[arranged.mesh_nodes[track.node]], curves);
  if (animation.time_code && animation.time_code->frame_rate > 0 && arranged.root_joint >= 0)
    AddTimeCode(animation, timeline, models[arranged.root_joint].id, curves);

  const FbxRecord take{
      "Take",
      {name},
      {FbxField("FileName", name + ".tak"), {"LocalTime", {start, stop}}, {"ReferenceTime", {start, stop}}}};
  return {"Takes", {}, {FbxField("Current", name), take}};
}

}  // namespace driftless
