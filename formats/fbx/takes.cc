#include <algorithm>
#include <map>

#include "base/error.h"
#include "formats/fbx/fbx_file.h"
#include "formats/fbx/inheritance.h"
#include "formats/fbx/take_times.h"

namespace driftless {
namespace {

template <typename Key>
void KeepOneIfAlike(std::vector<Key>& keys) {
  if (keys.size() > 1 && std::ranges::all_of(keys, [&](const Key& key) { return key.isApprox(keys[0], 1e-7F); }))
    keys = std::vector<Key>(keys.begin(), keys.begin() + 1);
}

// With all three lists filled, or with none.
NodeTrack OwnTrack(const TakeCurves& take, std::int64_t id, const ModelTransform& model, const FbxFrames& frames) {
  const std::vector<Eigen::Vector3d> places = take.Sample(id, "Lcl Translation", model.rest.translation, frames),
                                     angles = take.Sample(id, "Lcl Rotation", model.rest.degrees, frames, model.axes),
                                     scales = take.Sample(id, "Lcl Scaling", model.rest.scale, frames);
  const bool has_pivots =
      !model.rotation_pivot.isZero(0) || !model.scaling_pivot.isZero(0) || !model.scaling_offset.isZero(0);
  NodeTrack track;
  const std::size_t count = std::max({places.size(), angles.size(), scales.size()});
  if (count == 0) return track;
  track.translations.resize(has_pivots ? count : std::max<std::size_t>(places.size(), 1));
  track.rotations.resize(std::max<std::size_t>(angles.size(), 1));
  track.scales.resize(std::max<std::size_t>(scales.size(), 1));
  for (std::size_t frame = 0; frame < count; ++frame) {
    const auto at = [&](const std::vector<Eigen::Vector3d>& keys, const Eigen::Vector3d& rest) {
      return keys.empty() ? rest : KeyAt(keys, static_cast<int>(frame));
    };
    const NodePose pose =
        model.Pose({at(places, model.rest.translation), at(angles, model.rest.degrees), at(scales, model.rest.scale)});
    if (frame < track.translations.size()) track.translations[frame] = pose.translation.cast<float>();
    if (frame < track.rotations.size()) track.rotations[frame] = pose.rotation.cast<float>();
    if (frame < track.scales.size()) track.scales[frame] = pose.scale.cast<float>();
  }
  return track;
}

// `tracks` has one for each node.
void InheritScales(std::span<const SceneNode> nodes, std::span<const ModelTransform> models, int frame_count,
                   std::vector<NodeTrack>& tracks, FbxBudget& budget) {
  std::vector<NodePose> rests;
  std::vector<std::vector<Eigen::Vector3f>> scales;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    rests.push_back(models[node].Pose(models[node].rest));
    scales.push_back(tracks[node].scales);
    scales.back().emplace_back(models[node].rest.scale.cast<float>());
  }
  ScaleInheritor inheritor(nodes, models, scales);
  if (inheritor.involved().empty()) return;
  budget.Spend(inheritor.involved().size() * frame_count, 2 * sizeof(NodePose) / 3);
  std::map<int, NodeTrack> changed;
  std::vector<NodePose> poses = rests;
  for (int frame = 0; frame < frame_count; ++frame) {
    for (const int node : inheritor.involved()) {
      const NodeTrack& own = tracks[node];
      poses[node] = own.scales.empty() ? rests[node]
                                       : NodePose{KeyAt(own.translations, frame).cast<double>(),
                                                  KeyAt(own.rotations, frame).cast<double>().normalized(),
                                                  KeyAt(own.scales, frame).cast<double>()};
    }
    inheritor.Apply(poses);
    for (const int node : inheritor.involved()) {
      if (!inheritor.Changes(node)) continue;
      NodeTrack& track = changed[node];
      track.translations.reserve(frame_count);
      track.rotations.reserve(frame_count);
      track.scales.reserve(frame_count);
      track.translations.emplace_back(poses[node].translation.cast<float>());
      track.rotations.push_back(poses[node].rotation.cast<float>());
      track.scales.emplace_back(poses[node].scale.cast<float>());
    }
  }
  for (auto& [node, track] : changed) tracks[node] = std::move(track);
}

void TidyTrack(NodeTrack& track) {
  const auto is_finite = [](const auto& key) { return key.allFinite(); };
  if (!std::ranges::all_of(track.translations, is_finite) || !std::ranges::all_of(track.scales, is_finite) ||
      !std::ranges::all_of(track.rotations, is_finite, [](const Eigen::Quaternionf& key) { return key.coeffs(); }))
    FailAsDamagedFbx("a take's numbers are out of range");
  for (std::size_t frame = 1; frame < track.rotations.size(); ++frame) {
    if (track.rotations[frame].dot(track.rotations[frame - 1]) < 0) track.rotations[frame].coeffs() *= -1;
  }
  KeepOneIfAlike(track.translations);
  KeepOneIfAlike(track.rotations);
  KeepOneIfAlike(track.scales);
}

std::vector<MorphTrack> MorphTracksOf(const FbxFile& file, const TakeCurves& take, const FbxFrames& frames,
                                      FbxBudget& budget) {
  std::vector<MorphTrack> tracks;
  std::map<std::int64_t, std::vector<float>> weights_by_channel;
  for (int node = 0; node < std::ssize(file.scene.nodes); ++node) {
    const int mesh = file.scene.nodes[node].mesh;
    for (int morph = 0; mesh >= 0 && morph < std::ssize(file.channel_ids[mesh]); ++morph) {
      const std::int64_t id = file.channel_ids[mesh][morph];
      const auto [found, is_new] = weights_by_channel.try_emplace(id);
      std::vector<float>& weights = found->second;
      if (is_new) {
        const double rest = 100.0 * file.scene.meshes[mesh].morphs[morph].weight;
        for (const Eigen::Vector3d& percent : take.Sample(id, "DeformPercent", {rest, 0, 0}, frames))
          weights.push_back(percent.x() > 0 ? static_cast<float>(std::min(percent.x() / 100, 1.0)) : 0);
      }
      budget.Spend(sizeof(MorphTrack) + (weights.empty() ? 0 : 2 * sizeof(float) * frames.count));
      if (weights.empty()) continue;
      tracks.push_back({node, morph, weights});
      tracks.back().weights.resize(frames.count, weights[0]);
    }
  }
  return tracks;
}

}  // namespace

std::vector<FbxTake> ListTakes(const FbxFile& file) {
  const FbxObjects objects(file.records);
  const FbxClock clock = FbxClock::Of(file.records);
  FbxBudget budget;
  std::vector<FbxTake> takes;
  for (const FbxRecord* stack : objects.All("AnimationStack")) {
    const TakeCurves take(objects, *stack, budget);
    const TakeSpan span = TakeSpan::Of(objects.Properties(*stack), take);
    const bool moves = std::ranges::any_of(take.curves(), &FbxCurve::moves);
    takes.push_back({ObjectName(*stack), moves ? (span.stop - span.start) / clock.ticks_per_s : 0});
  }
  return takes;
}

Animation ReadTake(const FbxFile& file, int take) {
  const FbxObjects objects(file.records);
  const FbxClock clock = FbxClock::Of(file.records);
  const std::vector<const FbxRecord*> stacks = objects.All("AnimationStack");
  if (take < 0 || take >= std::ssize(stacks)) throw InputError("it has no such take");
  FbxBudget budget;
  const TakeCurves curves(objects, *stacks[take], budget);
  const std::vector<SceneNode>& nodes = file.scene.nodes;
  const FbxFrames frames = FramesOfTake(curves, TakeSpan::Of(objects.Properties(*stacks[take]), curves), clock,
                                        std::ranges::count(nodes, true, &SceneNode::is_joint));

  Animation animation{.name = ObjectName(*stacks[take]),
                      .frame_time_s = frames.step / clock.ticks_per_s,
                      .frame_count = frames.count,
                      .morphs = MorphTracksOf(file, curves, frames, budget),
                      .time_code = TimeCodeOfTake(objects, curves, frames, clock)};
  std::vector<ModelTransform> models;
  for (const std::int64_t id : file.model_ids) {
    models.push_back(ModelTransform::Of(objects.Properties(*objects.Find(id))));
    animation.nodes.push_back(OwnTrack(curves, id, models.back(), frames));
    budget.Spend(animation.nodes.back().translations.size(), sizeof(Eigen::Vector3f));
  }
  InheritScales(nodes, models, frames.count, animation.nodes, budget);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    animation.nodes[node].node = node;
    TidyTrack(animation.nodes[node]);
  }
  std::erase_if(animation.nodes, [](const NodeTrack& track) { return track.scales.empty(); });
  return animation;
}

}  // namespace driftless
