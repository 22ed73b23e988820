#include "tests/formats/fbx_writer/puppet.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "formats/fbx/writer/fbx_writer.h"

namespace driftless {
namespace {

constexpr double kMillimetre = 0.001;

Eigen::Quaterniond TurnAbout(const Eigen::Vector3d& axis, double angle_rad) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(angle_rad, axis.normalized()));
}

// A tube of four sides between two heights, whose lower and upper rings mostly follow two of a skin's joints.
Surface Tube(float bottom, float top, int lower_joint, int upper_joint, int material) {
  Surface tube{.material = material, .uv_sets = {{}}, .influences_per_vertex = 2};
  for (std::uint32_t vertex = 0; vertex < 8; ++vertex) {
    const std::uint32_t side = vertex % 4, next = (side + 1) % 4;
    const bool is_upper = vertex >= 4;
    const Eigen::Vector3f outwards(std::sin(1.5F * side), 0, std::cos(1.5F * side));
    tube.positions.emplace_back(0.15F * outwards + Eigen::Vector3f(0, is_upper ? top : bottom, 0));
    tube.normals.push_back(outwards);
    tube.uv_sets[0].emplace_back(0.25F * side, is_upper ? 0.125F : 0.25F);
    tube.influences.push_back({lower_joint, is_upper ? 0.25F : 1});
    tube.influences.push_back({upper_joint, is_upper ? 0.75F : 0});
    if (!is_upper) tube.corners.insert(tube.corners.end(), {side, next, next + 4, side, next + 4, side + 4});
  }
  return tube;
}

void AddPuppetMeshes(SceneGraph& scene) {
  Mesh body{"BodyShape", {Tube(0.9F, 1.2F, 0, 1, 0), Tube(1.25F, 1.6F, 1, 2, 1)}, {{"jawOpen"}, {"unused"}}};
  body.surfaces[0].morphs.resize(2);
  body.surfaces[1].morphs = {{{1, 6}, {{0.1F, 0, 0}, {0, 0.05F, 0.1F}}}, {}};
  body.surfaces[1].colors.assign(8, {1, 0.5F, 1, 1});
  body.surfaces[1].uv_sets.push_back(body.surfaces[1].uv_sets[0]);
  Mesh hat{"HatShape", {Tube(0.1F, 0.3F, 0, 0, -1)}};
  hat.surfaces[0].influences_per_vertex = 0;
  hat.surfaces[0].influences.clear();
  hat.surfaces[0].normals.clear();
  scene.meshes = {body, {"BeltShape", {Tube(-0.2F, -0.1F, 1, 0, 1)}}, hat};
  scene.images = {{"skin.png", PngOfSize(200)}, {"skin.png", PngOfSize(300)}};
  scene.materials = {{.name = "Skin", .color_image = 0, .normal_image = 1},
                     {.name = "Glass", .color = {1, 0, 1, 0.5F}, .is_translucent = true}};
}

std::vector<SceneNode> NodesAt(const AnimatedScene& truth, int frame) {
  std::vector<SceneNode> nodes = truth.scene.nodes;
  for (const NodeTrack& track : truth.animation.nodes) {
    NodePose& pose = nodes[track.node].rest;
    if (!track.translations.empty()) pose.translation = KeyAt(track.translations, frame).cast<double>();
    if (!track.rotations.empty()) pose.rotation = KeyAt(track.rotations, frame).cast<double>().normalized();
    if (!track.scales.empty()) pose.scale = KeyAt(track.scales, frame).cast<double>();
  }
  return nodes;
}

float MorphWeight(const AnimatedScene& truth, int node, int morph, int frame) {
  for (const MorphTrack& track : truth.animation.morphs) {
    if (track.node == node && track.morph == morph) return track.weights[frame];
  }
  return truth.scene.meshes[truth.scene.nodes[node].mesh].morphs[morph].weight;
}

SeenPoints VerticesAt(const AnimatedScene& truth, int node, int frame) {
  const SceneGraph& scene = truth.scene;
  const std::vector<Eigen::Affine3d> file_from_node = FileFromNodes(NodesAt(truth, frame));
  SeenPoints points;
  for (const Surface& surface : scene.meshes[scene.nodes[node].mesh].surfaces) {
    std::vector<Eigen::Vector3f> positions = surface.positions;
    for (int morph = 0; morph < std::ssize(surface.morphs); ++morph) {
      const MorphOffsets& offsets = surface.morphs[morph];
      for (std::size_t index = 0; index < offsets.vertices.size(); ++index)
        positions[offsets.vertices[index]] += MorphWeight(truth, node, morph, frame) * offsets.positions[index];
    }
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
      const Eigen::Vector3d position = positions[vertex].cast<double>();
      Eigen::Vector3d in_file = file_from_node[node] * position;
      if (scene.nodes[node].skin >= 0) in_file.setZero();
      for (int slot = 0; scene.nodes[node].skin >= 0 && slot < surface.influences_per_vertex; ++slot) {
        const SceneSkin& skin = scene.skins[scene.nodes[node].skin];
        const auto [joint, weight] = surface.influences[vertex * surface.influences_per_vertex + slot];
        in_file += weight * (file_from_node[skin.joints[joint]] * (skin.joint_from_mesh[joint] * position));
      }
      points.push_back(scene.stage_from_file * in_file);
    }
  }
  return points;
}

double ExpectSameMesh(const AnimatedScene& truth, int node, const SeenMesh& seen) {
  const Mesh& mesh = truth.scene.meshes[truth.scene.nodes[node].mesh];
  int corners = 0;
  for (const Surface& surface : mesh.surfaces) corners += static_cast<int>(surface.corners.size());
  EXPECT_EQ(seen.triangles, corners / 3);
  double worst_m = 0;
  for (const auto& [frame, points] : seen.vertices)
    worst_m = std::max(worst_m, FarthestApart(VerticesAt(truth, node, frame), points, 2 * kMillimetre));
  EXPECT_LT(worst_m, kMillimetre) << "its vertices";
  for (const MorphTrack& track : truth.animation.morphs) {
    if (track.node != node) continue;
    const std::string& name = mesh.morphs[track.morph].name;
    EXPECT_THAT(seen.morphs.at(seen.morphs.contains("0") ? std::to_string(track.morph) : name),
                testing::Pointwise(testing::DoubleNear(1e-4), track.weights));
  }
  return worst_m;
}

void ExpectSameCamera(const SceneLens& lens, const std::vector<Eigen::Affine3d>& path, const SeenCamera& seen) {
  EXPECT_NEAR(seen.vertical_view_rad, lens.vertical_view_rad, 1e-5);
  EXPECT_NEAR(seen.aspect, lens.aspect, 1e-5);
  for (std::size_t frame = 0; frame < path.size(); ++frame) {
    ASSERT_LT((seen.aheads.at(frame) + path[frame].linear().col(2).normalized()).norm(), 1e-4);
    ASSERT_LT((seen.ups.at(frame) - path[frame].linear().col(1).normalized()).norm(), 1e-4);
  }
}

}  // namespace

int AnimatedScene::NodeNamed(const std::string& name) const {
  return static_cast<int>(std::ranges::find(scene.nodes, name, &SceneNode::name) - scene.nodes.begin());
}

std::string AnimatedScene::Bytes(const FbxFile* original) const {
  std::ostringstream bytes;
  WriteFbx(scene, animation, original, bytes);
  return std::move(bytes).str();
}

AnimatedScene MakePuppet(const PuppetOptions& options) {
  const double metre = 1 / options.armature_scale, inner_metre = metre / options.hips_scale;
  const Eigen::Quaterniond lying = TurnAbout({1, 0, 0}, EIGEN_PI / 2), askew = TurnAbout({1, 2, 3}, 0.4);
  SceneGraph scene;
  scene.nodes = {
      {"Armature", -1, {{0, 0, 0}, lying, Eigen::Vector3d::Constant(options.armature_scale)}},
      {"Hips", 0, {{0, 0, -metre}, lying.inverse(), Eigen::Vector3d::Constant(options.hips_scale)}, {1, 0, 0, 0}, true},
      {"Spine", 1, {{0, 0.2 * inner_metre, 0}, askew}, askew, true},
      {"Between", 2, {{0, 0.1 * inner_metre, 0}}},
      {"Head", 3, {{0.05 * inner_metre, 0.2 * inner_metre, 0}, askew.inverse()}, {1, 0, 0, 0}, true},
      {.name = "Body", .parent = 0, .rest = {{metre, 0, 0}}, .mesh = 0, .skin = 0},
      {.name = "Belt", .mesh = 1, .skin = 1},
      {.name = "Hat", .parent = 4, .rest = {.scale = Eigen::Vector3d::Constant(inner_metre)}, .mesh = 2},
      {.name = "Camera", .rest = {{0, 1, 4}}, .lens = 0, .notes = {{"cx", 639.5}, {"image_width", 1280}}}};
  AddPuppetMeshes(scene);
  scene.lenses = {{{1280, 720}, 0.7, 1280.0 / 720, 0.1, 100}};
  scene.notes = {{"take", std::string("A \"B\"")}};
  const std::vector<Eigen::Affine3d> bound = FileFromNodes(scene.nodes);
  const Eigen::Translation3d belt(0, 1, 0);
  scene.skins = {{{1, 2, 4}, {bound[1].inverse(), bound[2].inverse(), bound[4].inverse()}},
                 {{2, 1}, {bound[2].inverse() * belt, bound[1].inverse() * belt}}};
  if (options.rests_mid_pose) {
    for (const int joint : {1, 2, 4}) scene.nodes[joint].rest.rotation *= TurnAbout({1, 0, 1}, 0.5);
    scene.nodes[1].rest.translation *= 0.6;
  }

  Animation animation = SwayOf(scene, options.frame_count);
  animation.frame_time_s = 1 / options.rate_hz;
  animation.time_code = {10, 2, 3, 28, 30};
  animation.morphs = {{5, 0}};
  NodeTrack camera{8};
  for (int frame = 0; frame < options.frame_count; ++frame) {
    animation.morphs[0].weights.push_back(static_cast<float>(frame % 5) / 4);
    camera.translations.emplace_back(0.1F * frame, 1, 4);
    camera.rotations.push_back(TurnAbout({0.2, 1, 0.1}, 0.03 * frame).cast<float>());
  }
  animation.nodes.push_back(camera);
  return {scene, animation};
}

Animation SwayOf(const SceneGraph& scene, int frame_count) {
  Animation animation{.name = "sway", .frame_time_s = 1.0 / 30, .frame_count = frame_count};
  const std::vector<Eigen::Affine3d> at_rest = FileFromNodes(scene.nodes);
  for (int index = 0; index < std::ssize(scene.nodes); ++index) {
    const SceneNode& node = scene.nodes[index];
    if (!node.is_joint) continue;
    const bool is_root = animation.nodes.empty();
    const Eigen::Affine3d stage_from_parent =
        node.parent < 0 ? scene.stage_from_file : scene.stage_from_file * at_rest[node.parent];
    const Eigen::Vector3d step = stage_from_parent.linear().inverse() * Eigen::Vector3d(0.02, 0.001, 0.05);
    NodeTrack& track = animation.nodes.emplace_back(NodeTrack{index});
    for (int frame = 0; frame < frame_count; ++frame) {
      // The root spins by more than a turn in 16 frames, close by gimbal lock.
      const Eigen::Quaterniond turn = is_root
                                          ? TurnAbout({0.02, 1, 0}, 0.5 * frame)
                                          : TurnAbout({1, std::sin(index), 0.5}, 0.2 * std::sin(0.4 * frame + index));
      track.rotations.push_back((node.rest.rotation * turn).cast<float>());
      if (is_root) track.translations.emplace_back((node.rest.translation + frame * step).cast<float>());
    }
  }
  return animation;
}

std::string PngOfSize(std::size_t size) {
  using namespace std::string_literals;
  std::string png =
      "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\2\0\0\0\x90wS\xde"
      "\0\0\0\x0cIDATx\x9c\x63\xf8\xcf\xc0\0\0\3\1\1\0\xc9\xfe\x92\xef\0\0\0\0IEND\xae\x42`\x82"s;
  png.resize(size);
  return png;
}

double ExpectSameMotion(const AnimatedScene& truth, const SeenScene& seen) {
  const SceneGraph& scene = truth.scene;
  const int frame_count = truth.animation.frame_count;
  EXPECT_EQ(seen.times_s.size(), frame_count);
  std::vector<std::vector<Eigen::Affine3d>> paths(scene.nodes.size());
  for (int frame = 0; frame < frame_count; ++frame) {
    EXPECT_NEAR(seen.times_s.at(frame), frame * truth.animation.frame_time_s, 1e-5);
    const std::vector<Eigen::Affine3d> file_from_node = FileFromNodes(NodesAt(truth, frame));
    for (std::size_t node = 0; node < paths.size(); ++node)
      paths[node].emplace_back(scene.stage_from_file * file_from_node[node]);
  }
  double worst_m = 0;
  for (int index = 0; index < std::ssize(scene.nodes); ++index) {
    const SceneNode& node = scene.nodes[index];
    SCOPED_TRACE(node.name);
    if (node.mesh >= 0 && !scene.meshes.empty())
      worst_m = std::max(worst_m, ExpectSameMesh(truth, index, seen.meshes.at(node.name)));
    if (node.lens >= 0) ExpectSameCamera(scene.lenses[node.lens], paths[index], seen.cameras.at(node.name));
    if (node.mesh >= 0) continue;
    double off_m = 0;
    for (int frame = 0; frame < frame_count; ++frame)
      off_m = std::max(off_m, (seen.nodes.at(node.name).at(frame) - paths[index][frame].translation()).norm());
    EXPECT_LT(off_m, kMillimetre);
    worst_m = std::max(worst_m, off_m);
  }
  return worst_m;
}

}  // namespace driftless
