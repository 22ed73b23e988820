#include "formats/import/mesh_feet.h"

#include <algorithm>
#include <map>
#include <set>

namespace driftless {
namespace {

constexpr double kLeastShareOfFoot = 0.4;
constexpr double kLongestFootM = 0.6;

// Evenly spread, from straight down to a little above the horizon, where a foot on its toes or its side has the floor.
std::vector<Eigen::Vector3d> FloorDirections() {
  constexpr int kCount = 96;
  constexpr double kHighest = 0.3, kGoldenAngleRad = 2.39996;
  std::vector<Eigen::Vector3d> directions;
  for (int index = 0; index < kCount; ++index) {
    const double y = std::lerp(-1, kHighest, index / (kCount - 1.0)), radius = std::sqrt(1 - y * y);
    directions.emplace_back(radius * std::cos(index * kGoldenAngleRad), y, radius * std::sin(index * kGoldenAngleRad));
  }
  return directions;
}

// Keeps the outermost points of each part of a foot that moves by itself.
class FootOutline {
 public:
  FootOutline(const SuitRecording& person, Role foot)
      : skeleton_(person.clip.skeleton()),
        ankle_(person.humanoid[foot]),
        rest_(WorldPoses(skeleton_, person.standing_pose)) {
    for (int joint = 0; joint < std::ssize(rest_); ++joint)
      is_in_foot_.push_back(joint == ankle_ || DescendsFrom(skeleton_, joint, ankle_));
  }

  void Consider(const SkinPoint& point) {
    double share_of_foot = 0;
    Eigen::Vector3d place = Eigen::Vector3d::Zero();
    for (const SkinPoint::Share& share : point.shares) {
      if (is_in_foot_[share.joint]) share_of_foot += share.weight;
      place += share.weight * (rest_[share.joint] * share.in_joint);
    }
    if (share_of_foot < kLeastShareOfFoot || !((place - rest_[ankle_].translation).norm() < kLongestFootM)) return;
    std::vector<Outermost>& part = parts_[std::ranges::max(point.shares, {}, &SkinPoint::Share::weight).joint];
    part.resize(directions_.size());
    for (std::size_t index = 0; index < part.size(); ++index) {
      if (const double reach = directions_[index].dot(place); reach > part[index].reach)
        part[index] = {reach, count_, point};
    }
    ++count_;
  }

  std::vector<SkinPoint> Points() const {
    std::vector<SkinPoint> points;
    std::set<std::size_t> taken;
    for (const auto& [joint, part] : parts_) {
      for (const Outermost& outermost : part) {
        if (taken.insert(outermost.number).second) points.push_back(outermost.point);
      }
    }
    return points;
  }

 private:
  struct Outermost {
    double reach = -HUGE_VAL;
    std::size_t number = 0;
    SkinPoint point;
  };

  const Skeleton& skeleton_;
  int ankle_;
  std::vector<Rigid3d> rest_;
  std::vector<bool> is_in_foot_;
  std::vector<Eigen::Vector3d> directions_ = FloorDirections();
  std::map<int, std::vector<Outermost>> parts_;
  std::size_t count_ = 0;
};

// For each node, the joint that carries it, or -1.
std::vector<Binding::Bond> CarriersOf(const SceneGraph& scene, const Binding& binding) {
  std::vector<Binding::Bond> carriers(scene.nodes.size(),
                                      {.joint = -1, .joint_from_node = Eigen::Affine3d::Identity()});
  for (const Binding::Bond& bond : binding.bonds) carriers[bond.node] = bond;
  for (const int node : ParentsFirst(scene.nodes)) {
    const int parent = scene.nodes[node].parent;
    if (carriers[node].joint < 0 && parent >= 0)
      carriers[node] = {node, carriers[parent].joint,
                        carriers[parent].joint_from_node * scene.nodes[node].rest.Matrix()};
  }
  return carriers;
}

}  // namespace

std::array<std::vector<SkinPoint>, 2> FindFeet(const SceneGraph& scene, const Binding& binding,
                                               const SuitRecording& person) {
  constexpr std::size_t kMostVertices = 20'000'000;  // Any number of nodes may show one mesh.
  const std::vector<Binding::Bond> carriers = CarriersOf(scene, binding);
  std::array feet = {FootOutline(person, Role::kLeftFoot), FootOutline(person, Role::kRightFoot)};
  SkinPoint point;
  const auto follow = [&](int node, double weight, const Eigen::Vector3d& in_node) {
    if (weight > 0 && carriers[node].joint >= 0)
      point.shares.push_back({carriers[node].joint, weight, carriers[node].joint_from_node * in_node});
  };
  std::size_t seen = 0;
  for (int index = 0; index < std::ssize(scene.nodes); ++index) {
    const SceneNode& node = scene.nodes[index];
    if (node.mesh < 0) continue;
    for (const Surface& surface : scene.meshes[node.mesh].surfaces) {
      const std::size_t count = node.skin < 0 ? 0 : surface.influences_per_vertex;
      for (std::size_t vertex = 0; vertex < surface.positions.size() && ++seen < kMostVertices; ++vertex) {
        const Eigen::Vector3d position = surface.positions[vertex].cast<double>();
        point.shares.clear();
        if (count == 0) follow(index, 1, position);
        for (const auto& [joint, weight] : std::span(surface.influences).subspan(vertex * count, count))
          follow(scene.skins[node.skin].joints[joint], weight,
                 scene.skins[node.skin].joint_from_mesh[joint] * position);
        for (FootOutline& foot : feet) foot.Consider(point);
      }
    }
  }
  return {feet[0].Points(), feet[1].Points()};
}

}  // namespace driftless
