#include "tracking/body/sqm.h"

#include <gmock/gmock.h>

#include <map>
#include <numbers>
#include <random>
#include <set>

#include "formats/import/suit_file.h"
#include "tests/support/files.h"
#include "tests/tracking/stage.h"
#include "tracking/body/anatomy.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

constexpr int kRing = 16;

double Volume(const BaseMesh& mesh) {
  double volume = 0;
  for (const std::vector<int>& face : mesh.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) {
      volume += mesh.positions[face[0]].dot(mesh.positions[face[i - 1]].cross(mesh.positions[face[i]])) / 6;
    }
  }
  return volume;
}

void ExpectClosedManifoldOfQuads(const BaseMesh& mesh) {
  // For each vertex: each face around it, as a step from the corner after the vertex to the corner before.
  std::vector<std::map<int, int>> fans(mesh.positions.size());
  std::size_t corners = 0;
  for (const std::vector<int>& face : mesh.faces) {
    for (std::size_t i = 0; i < face.size(); ++i, ++corners) {
      const int next = face[(i + 1) % face.size()];
      ASSERT_TRUE(fans[face[i]].emplace(next, face[(i + face.size() - 1) % face.size()]).second)
          << "an edge is repeated";
      ASSERT_GT((mesh.positions[face[i]] - mesh.positions[next]).norm(), 1e-6) << "an edge has no length";
    }
  }
  for (const std::map<int, int>& fan : fans) {
    ASSERT_GE(fan.size(), 3);
    std::set<int> visited;
    for (int at = fan.begin()->first; visited.insert(at).second; at = fan.at(at)) {
      ASSERT_TRUE(fan.contains(at)) << "the mesh has a hole";
    }
    ASSERT_EQ(visited.size(), fan.size()) << "two sheets touch at a vertex";
  }
  EXPECT_EQ(mesh.positions.size() + mesh.faces.size() - corners / 2, 2) << "it is not one sphere";
  EXPECT_GT(std::ranges::count(mesh.faces, 4, &std::vector<int>::size), 0.8 * mesh.faces.size());
  EXPECT_GT(Volume(mesh), 0) << "it is inside out";
}

void AddArm(std::vector<SqmNode>& nodes, int from, const Vector3d& direction) {
  for (int step = 0; step < 3; ++step) {
    nodes.push_back({from, nodes[from].position + direction.normalized() / 3, 0.1 * Eigen::Matrix3d::Identity()});
    from = static_cast<int>(nodes.size()) - 1;
  }
}

// Arms 1 m long and 0.1 m in radius.
std::vector<SqmNode> Star(const std::vector<Vector3d>& directions) {
  std::vector<SqmNode> nodes = {{-1, Vector3d::Zero(), 0.1 * Eigen::Matrix3d::Identity()}};
  for (const Vector3d& direction : directions) AddArm(nodes, 0, direction);
  return nodes;
}

TEST(Sqm, CoplanarBranchesGiveTubesOfTheRightVolume) {
  const std::vector<std::vector<Vector3d>> stars = {
      {{0, 1, 0}, {0.5, -1, 0}, {-0.5, -1, 0}},                   // A pelvis.
      {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},                         // A pelvis with level hip bones.
      {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}},             // A chest in a T-pose.
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}},  // A pyramid, with a flat base.
      {{1, 0, 0}, {1, 1, 0}, {1, -1, 0}, {0, 1, 0}, {-1, 0, 0}},  // A flat hand.
  };
  for (const std::vector<Vector3d>& directions : stars) {
    SCOPED_TRACE(directions.size());
    const BaseMesh mesh = BuildSqm(Star(directions), kRing);
    ExpectClosedManifoldOfQuads(mesh);
    const double tubes = static_cast<double>(directions.size()) * std::numbers::pi * 0.01;
    EXPECT_NEAR(Volume(mesh), tubes, 0.12 * tubes);
  }
}

TEST(Sqm, RandomTreesAreClosedManifolds) {
  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<SqmNode> nodes = Star({});
    for (int arm = 0; arm < 3 + trial % 12; ++arm) {
      const int from = arm < 3 + trial % 7 ? 0 : static_cast<int>(random() % nodes.size());
      AddArm(nodes, from, Vector3d::NullaryExpr([&] { return normal(random); }));
    }
    SCOPED_TRACE(trial);
    ExpectClosedManifoldOfQuads(BuildSqm(nodes, 8 + trial % 9));
  }
}

TEST(Sqm, RefusesBonesWithoutADirectionOfTheirOwn) {
  EXPECT_THROW(BuildSqm(Star({{0, 1, 0}, {1, 0, 0}, {1, 0, 0}}), kRing), std::invalid_argument);
  EXPECT_THROW(BuildSqm(Star({{0, 1, 0}, {1, 0, 0}, {0, 0, 0}}), kRing), std::invalid_argument);
}

TEST(Sqm, RingsLieOnTheirNodesEllipsoids) {
  std::vector<SqmNode> nodes = Star({{0, 1, 0}, {0.5, -1, 0}, {-0.5, -1, 0}});
  nodes[2].ellipsoid = Vector3d(0.3, 0.1, 0.15).asDiagonal();
  const BaseMesh mesh = BuildSqm(nodes, kRing);
  Eigen::AlignedBox3d section;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const SqmNode& node = nodes[mesh.nodes[vertex]];
    EXPECT_NEAR((node.ellipsoid.inverse() * (mesh.positions[vertex] - node.position)).norm(), 1, 1e-9);
    if (mesh.nodes[vertex] == 2) section.extend(mesh.positions[vertex]);
  }
  EXPECT_THAT(section.sizes(), IsWithin(0.015, Vector3d(0.6, 0, 0.3)));
}

void ExpectHumanMesh(const SuitRecording& suit) {
  const BaseMesh mesh = BuildSqm(MakeAnatomy(suit).nodes, kRing);
  ExpectClosedManifoldOfQuads(mesh);
  Eigen::AlignedBox3d box;
  for (const Vector3d& position : mesh.positions) box.extend(position);
  EXPECT_NEAR(box.sizes().y(), suit.height_m, 0.02);
  // People are about as dense as water, and an average one has a body-mass index near 24.
  EXPECT_NEAR(1000 * Volume(mesh) * std::pow(1.75 / suit.height_m, 3) / (1.75 * 1.75), 24, 4);
}

TEST(Anatomy, IsAPersonOfTheSkeletonsHeight) { ExpectHumanMesh(AsSuit(WalkingClip())); }

TEST(Anatomy, AnySkeletonGivesAFiniteMeshOrIsRefused) {
  std::mt19937 random(9);
  int built = 0;
  int refused = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Skeleton skeleton = PersonSkeleton();
    for (int change = 0; change <= trial % 4; ++change) {
      const std::size_t joint = random() % skeleton.joints.size();
      const std::array factors = {0.0, 0.0, -1.0, 3.0};
      const double factor = factors[random() % factors.size()];
      for (Joint& other : skeleton.joints) {  // The other side too.
        if (other.offset.cwiseAbs() == PersonSkeleton().joints[joint].offset.cwiseAbs()) other.offset *= factor;
      }
    }
    try {
      const BaseMesh mesh = BuildSqm(MakeAnatomy(AsSuit(StillClip(skeleton, 2))).nodes, kRing);
      ASSERT_TRUE(std::ranges::all_of(mesh.positions, [](const Vector3d& p) { return p.allFinite(); })) << trial;
      ++built;
    } catch (const InputError&) {
      ++refused;
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(built, 50);
  EXPECT_GT(refused, 50);
}

TEST(Anatomy, FitsEveryVendorsSkeleton) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures");
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SharedPath("captures"))) {
    if (entry.path().extension() != ".bvh") continue;
    SCOPED_TRACE(entry.path());
    ExpectHumanMesh(LoadSuitRecording(entry.path()));
    ++count;
  }
  EXPECT_GE(count, 6);
}

}  // namespace
}  // namespace driftless
