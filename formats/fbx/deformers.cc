#include "formats/fbx/deformers.h"

#include <algorithm>
#include <set>

namespace driftless {
namespace {

// Nullopt if there is none, or if it has no inverse.
std::optional<Eigen::Affine3d> MatrixIn(const FbxRecord& record, std::string_view child, FbxBudget& budget) {
  const std::vector<double> numbers = budget.Array<double>(record, child);
  if (numbers.size() != 16) return std::nullopt;
  Eigen::Affine3d matrix{Eigen::Matrix4d(numbers.data())};
  matrix.makeAffine();
  const bool is_sound =
      matrix.matrix().cast<float>().allFinite() && matrix.inverse().matrix().cast<float>().allFinite();
  return is_sound ? std::optional(matrix) : std::nullopt;
}

// Those of a class, each with the deformer that holds it.
std::vector<std::pair<const FbxRecord*, const FbxRecord*>> SubDeformers(const FbxObjects& objects,
                                                                        const FbxRecord& geometry,
                                                                        std::string_view deformer_class,
                                                                        std::string_view part_class,
                                                                        FbxBudget& budget) {
  std::vector<std::pair<const FbxRecord*, const FbxRecord*>> parts;
  for (const FbxRecord* deformer : objects.Sources(geometry, "Deformer", deformer_class)) {
    budget.SpendOn(*deformer, objects);
    for (const FbxRecord* part : objects.Sources(*deformer, "Deformer", part_class)) {
      budget.SpendOn(*part, objects);
      parts.emplace_back(part, deformer);
    }
  }
  return parts;
}

Eigen::Affine3d JointFromMesh(const FbxSkeleton& skeleton, const FbxRecord& cluster, int joint_node, int mesh_node,
                              FbxBudget& budget) {
  // The SDK's calls give the mesh's place in the world, but the file holds its place in the bone's frame.
  if (const std::optional<Eigen::Affine3d> given = MatrixIn(cluster, "Transform", budget)) return *given;
  const Eigen::Affine3d file_from_joint =
      MatrixIn(cluster, "TransformLink", budget).value_or(skeleton.file_from_node[joint_node]);
  const Eigen::Affine3d found = file_from_joint.inverse() * skeleton.file_from_node[mesh_node];
  return found.matrix().cast<float>().allFinite() ? found : Eigen::Affine3d::Identity();
}

void GiveInfluences(std::span<const std::vector<Influence>> points, FbxSurfaces& made, FbxBudget& budget) {
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const FbxSurfaces::Vertex& vertex : made.VerticesAt(point)) {
      int& most = made.surfaces[vertex.surface].influences_per_vertex;
      most = std::max(most, static_cast<int>(points[point].size()));
    }
  }
  for (Surface& surface : made.surfaces) {
    budget.Spend(surface.positions.size(), surface.influences_per_vertex * sizeof(Influence));
    surface.influences.resize(surface.positions.size() * surface.influences_per_vertex);
  }
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const FbxSurfaces::Vertex& vertex : made.VerticesAt(point)) {
      Surface& surface = made.surfaces[vertex.surface];
      std::ranges::copy(points[point], &surface.influences[std::size_t{vertex.index} * surface.influences_per_vertex]);
    }
  }
}

// Each joint once, the heaviest first, with weights that add up to 1.
void NormaliseInfluences(std::vector<Influence>& influences) {
  std::map<int, double> weights;
  double sum = 0;
  for (const auto& [joint, weight] : influences) {
    weights[joint] += weight;
    sum += weight;
  }
  influences.clear();
  for (const auto& [joint, weight] : weights) influences.push_back({joint, static_cast<float>(weight / sum)});
  std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
}

void AddShape(const FbxRecord& shape, const Eigen::Affine3d& node_from_geometry, FbxSurfaces& made, FbxBudget& budget) {
  const std::vector<std::int64_t> points = budget.Array<std::int64_t>(shape, "Indexes");
  const std::vector<double> moves = budget.Array<double>(shape, "Vertices"),
                            turns = budget.Array<double>(shape, "Normals");
  if (moves.size() < 3 * points.size()) FailAsDamagedFbx("a blend shape has fewer offsets than points");
  const bool has_normals =
      turns.size() == moves.size() && std::ranges::any_of(turns, [](double turn) { return turn != 0; });
  const Eigen::Matrix3d turn_of_normals = TurnOfNormals(node_from_geometry);
  std::map<std::uint64_t, std::size_t> places;  // Each point once, in order.
  for (std::size_t place = 0; place < points.size(); ++place) {
    if (static_cast<std::uint64_t>(points[place]) < made.point_count()) places[points[place]] = place;
  }
  for (const auto& [point, place] : places) {
    const Eigen::Vector3f move = (node_from_geometry.linear() * Eigen::Vector3d(&moves[3 * place])).cast<float>();
    Eigen::Vector3f turn = Eigen::Vector3f::Zero();
    if (has_normals) turn = (turn_of_normals * Eigen::Vector3d(&turns[3 * place])).cast<float>();
    if (!move.allFinite() || !turn.allFinite()) FailAsDamagedFbx("a blend shape's numbers are out of range");
    if (move.isZero(0) && turn.isZero(0)) continue;
    budget.Spend(made.VerticesAt(point).size(), 3 * sizeof(move));
    for (const FbxSurfaces::Vertex& vertex : made.VerticesAt(point)) {
      Surface& surface = made.surfaces[vertex.surface];
      surface.morphs.back().vertices.push_back(vertex.index);
      surface.morphs.back().positions.push_back(move);
      if (has_normals && !surface.normals.empty()) surface.morphs.back().normals.push_back(turn);
    }
  }
}

}  // namespace

std::optional<SceneSkin> ReadSkin(const FbxSkeleton& skeleton, const FbxRecord& geometry, int mesh_node,
                                  FbxSurfaces& surfaces, FbxBudget& budget) {
  SceneSkin skin;
  std::map<int, int> joint_of_node;
  const auto joint_of = [&](int node, const Eigen::Affine3d& joint_from_mesh) {
    const auto [found, is_new] = joint_of_node.try_emplace(node, skin.joints.size());
    if (is_new) {
      skin.joints.push_back(node);
      skin.joint_from_mesh.push_back(joint_from_mesh);
    }
    return found->second;
  };
  std::vector<std::vector<Influence>> points;
  for (const auto& [cluster, deformer] : SubDeformers(skeleton.objects, geometry, "Skin", "Cluster", budget)) {
    const std::vector<const FbxRecord*> bones = skeleton.objects.Sources(*cluster, "Model");
    if (bones.empty()) continue;
    if (points.empty()) budget.Spend(surfaces.point_count(), 8 * sizeof(Influence));
    points.resize(surfaces.point_count());
    const int node = skeleton.node_of_model.at(bones[0]);
    const int joint = joint_of(node, JointFromMesh(skeleton, *cluster, node, mesh_node, budget));
    const std::vector<std::int64_t> indices = budget.Array<std::int64_t>(*cluster, "Indexes");
    const std::vector<double> weights = budget.Array<double>(*cluster, "Weights");
    if (indices.size() != weights.size()) FailAsDamagedFbx("a bone has not as many weights as points");
    for (std::size_t place = 0; place < indices.size(); ++place) {
      // Points that were deleted from a mesh can stay in its skin.
      if (static_cast<std::uint64_t>(indices[place]) < points.size() && weights[place] > 1e-12)
        points[indices[place]].push_back({joint, static_cast<float>(std::min(weights[place], 1e12))});
    }
  }
  if (skin.joints.empty()) return std::nullopt;
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (surfaces.VerticesAt(point).empty()) continue;
    if (points[point].empty()) points[point].push_back({joint_of(mesh_node, Eigen::Affine3d::Identity()), 1});
    NormaliseInfluences(points[point]);
  }
  GiveInfluences(points, surfaces, budget);
  return skin;
}

std::optional<SceneSkin> ReadBindPose(const FbxSkeleton& skeleton, FbxBudget& budget) {
  SceneSkin skin;
  std::set<int> seen;
  for (const FbxRecord* pose : skeleton.objects.All("Pose")) {
    if (ObjectClass(*pose) != "BindPose") continue;
    for (const FbxRecord& entry : pose->children) {
      const FbxRecord* model = skeleton.objects.Find(FbxInteger(ChildOf(entry, "Node")).value_or(0));
      const auto node = skeleton.node_of_model.find(model);
      const std::optional<Eigen::Affine3d> file_from_joint = MatrixIn(entry, "Matrix", budget);
      if (node == skeleton.node_of_model.end() || !file_from_joint || !seen.insert(node->second).second) continue;
      skin.joints.push_back(node->second);
      skin.joint_from_mesh.push_back(file_from_joint->inverse());
    }
  }
  return skin.joints.empty() ? std::nullopt : std::optional(std::move(skin));
}

FbxMorphs ReadBlendShapes(const FbxObjects& objects, const FbxRecord& geometry,
                          const Eigen::Affine3d& node_from_geometry, FbxSurfaces& surfaces, FbxBudget& budget) {
  FbxMorphs found;
  for (const auto& [channel, deformer] : SubDeformers(objects, geometry, "BlendShape", "BlendShapeChannel", budget)) {
    budget.Spend(FbxText(*deformer, 1).size() + surfaces.surfaces.size() * 2 * sizeof(MorphOffsets));
    std::string name = ObjectName(*channel);
    // Maya writes "blendShape1.jawOpen".
    if (const std::string prefix = ObjectName(*deformer) + "."; name.starts_with(prefix)) name.erase(0, prefix.size());
    const double percent =
        FbxProperties(*channel).Number("DeformPercent", FbxNumber(ChildOf(*channel, "DeformPercent")).value_or(0));
    found.morphs.push_back({std::move(name), static_cast<float>(std::clamp(percent / 100, 0.0, 1.0))});
    found.channel_ids.push_back(ObjectId(*channel));
    for (Surface& surface : surfaces.surfaces) surface.morphs.emplace_back();
    // Those before the last are the way there.
    const std::vector<const FbxRecord*> shapes = objects.Sources(*channel, "Geometry", "Shape");
    if (!shapes.empty()) AddShape(*shapes.back(), node_from_geometry, surfaces, budget);
  }
  return found;
}

}  // namespace driftless
