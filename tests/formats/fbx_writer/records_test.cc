// What written files hold, record by record.

#include <gmock/gmock.h>

#include <algorithm>
#include <span>

#include "base/error.h"
#include "formats/fbx/properties.h"
#include "tests/formats/fbx_writer/puppet.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::SizeIs;
using testing::ThrowsMessage;

constexpr std::int64_t kSecondInTicks = 46'186'158'000;

FbxFile ReadBack(const AnimatedScene& written) { return ReadFbx(ScratchFolder().Write("back.fbx", written.Bytes())); }

// A field of each curve that moves the node's property.
template <typename Number = double>
std::vector<std::vector<Number>> CurvesOf(const FbxFile& file, int node, std::string_view property,
                                          std::string_view field = "KeyValueFloat") {
  const FbxObjects objects(file.records);
  std::vector<std::vector<Number>> curves;
  for (const FbxLink& link : objects.Sources(*objects.Find(file.model_ids[node]))) {
    if (link.property != property) continue;
    for (const FbxRecord* curve : objects.Sources(*link.object, "AnimationCurve"))
      curves.push_back(FbxArray<Number>(ChildOf(*curve, field)));
  }
  return curves;
}

TEST(FbxRecordsTest, TheSameSceneGivesTheSameBytes) { EXPECT_EQ(MakePuppet().Bytes(), MakePuppet().Bytes()); }

TEST(FbxRecordsTest, KeysFallOnTheFramesOfTheTimeMode) {
  struct Case {
    double frame_time_s;
    int mode, frames, seconds;
  };
  for (const Case& given : {Case{0.033333, 6, 30, 1},
                            {0.008333, 1, 120, 1},
                            {0.033367, 9, 30000, 1001},
                            {1 / 59.94, 17, 60000, 1001},
                            {0.4, 14, 5, 2}}) {
    SCOPED_TRACE(given.frame_time_s);
    const FbxFile file = ReadBack(MakePuppet({.frame_count = 61, .rate_hz = 1 / given.frame_time_s}));
    EXPECT_EQ(FbxProperties(ChildOf(file.records, "GlobalSettings")).Integer("TimeMode", 0), given.mode);
    const std::vector<std::int64_t> ticks = CurvesOf<std::int64_t>(file, 1, "Lcl Rotation", "KeyTime").at(0);
    EXPECT_EQ(ticks.at(0), 0);
    EXPECT_EQ(ticks.at(60), 60 * kSecondInTicks * given.seconds / given.frames);
  }
}

TEST(FbxRecordsTest, AnglesRunOnThroughWholeTurns) {
  AnimatedScene puppet = MakePuppet({.frame_count = 200});
  for (int frame = 0; frame < 200; ++frame)
    puppet.animation.nodes[0].rotations[frame] = Eigen::AngleAxisf(0.1F * frame, Eigen::Vector3f::UnitY());
  puppet.scene.nodes[1].rest.rotation.setIdentity();
  const auto curves = CurvesOf(ReadBack(puppet), 1, "Lcl Rotation");
  ASSERT_THAT(curves, SizeIs(3));
  for (int frame = 0; frame < 200; ++frame) {
    const Eigen::Vector3d degrees(curves[0][frame], curves[1][frame], curves[2][frame]);
    ASSERT_LT((degrees - Eigen::Vector3d(0, 18 * frame / EIGEN_PI, 0)).norm(), 1e-3) << frame;
  }
}

TEST(FbxRecordsTest, ATrackThatStandsStillHasOneKey) {
  AnimatedScene puppet = MakePuppet();
  NodeTrack& spine = puppet.animation.nodes[1];
  std::ranges::fill(spine.rotations, spine.rotations[3]);
  spine.scales = {{1, 2, 3}};
  const FbxFile file = ReadBack(puppet);
  EXPECT_THAT(CurvesOf(file, spine.node, "Lcl Rotation"), ElementsAre(SizeIs(1), SizeIs(1), SizeIs(1)));
  EXPECT_THAT(CurvesOf(file, spine.node, "Lcl Scaling"), ElementsAre(ElementsAre(1), ElementsAre(2), ElementsAre(3)));
  EXPECT_THAT(CurvesOf(file, spine.node, "Lcl Translation"), SizeIs(0));
}

TEST(FbxRecordsTest, TheRootJointCountsTheTimeCode) {
  AnimatedScene puppet = MakePuppet({.frame_count = 7, .rate_hz = 60 / 1.001});
  puppet.animation.time_code = {9, 0, 59, 28, 30, true};
  const FbxFile file = ReadBack(puppet);
  const int hips = puppet.NodeNamed("Hips");
  EXPECT_THAT(CurvesOf(file, hips, "TCHour"), ElementsAre(ElementsAre(9)));
  EXPECT_THAT(CurvesOf(file, hips, "TCMinute"), ElementsAre(ElementsAre(0, 1)));
  EXPECT_THAT(CurvesOf(file, hips, "TCSecond"), ElementsAre(ElementsAre(59, 0)));
  EXPECT_THAT(CurvesOf(file, hips, "TCFrame"), ElementsAre(ElementsAre(28, 29, 2, 3)));
  EXPECT_THAT(CurvesOf(file, hips, "TCRate"), ElementsAre(ElementsAre(30)));
  EXPECT_EQ(ReadTake(file, 0).frame_count, 7);
}

TEST(FbxRecordsTest, NamesStayAsTheyAreUnlessTheyCannot) {
  AnimatedScene puppet = MakePuppet();
  const std::vector<std::string> given = {"Head", "Model::a|b", "\"two\"\nlines\1", std::string("nul\0\1l", 6),
                                          "Head", "",           "Head_2",           std::string(300, 'x')};
  for (std::size_t node = 0; node < given.size(); ++node) puppet.scene.nodes[node].name = given[node];
  const FbxFile file = ReadBack(puppet);
  std::vector<std::string> names;
  names.reserve(file.scene.nodes.size());
  for (const SceneNode& node : file.scene.nodes) names.push_back(node.name);
  EXPECT_THAT(names,
              ElementsAre("Head_3", given[1], given[2], "nul?\1l", "Head", "Node", "Head_2", given[7], "Camera"));
}

TEST(FbxRecordsTest, ANodeWithSeveralRolesGetsChildren) {
  AnimatedScene puppet = MakePuppet();
  SceneNode& head = puppet.scene.nodes[puppet.NodeNamed("Head")];
  head.mesh = head.skin = head.lens = 0;
  puppet.animation.morphs[0].node = puppet.NodeNamed("Head");
  const FbxFile file = ReadBack(puppet);
  const FbxObjects objects(file.records);
  std::vector<std::string> models;
  for (const FbxRecord* model : objects.All("Model"))
    models.push_back(ObjectName(*model).append(" ").append(ObjectClass(*model)));
  EXPECT_THAT(models, IsSupersetOf({"Head LimbNode", "Head_mesh Mesh", "Head_camera Camera", "Between LimbNode"}));
  EXPECT_EQ(file.scene.nodes.at(ReadTake(file, 0).morphs.at(0).node).name, "Head_mesh");
}

TEST(FbxRecordsTest, ACharacterSavedMidPoseIsBoundUpright) {
  const FbxFile file = ReadBack(MakePuppet({.armature_scale = 0.01, .rests_mid_pose = true}));
  const FbxObjects objects(file.records);
  const std::span<const FbxLink> links = objects.Destinations(*objects.Find(file.model_ids[1]));
  const auto cluster = std::ranges::find(links, "Deformer", [](const FbxLink& link) { return link.object->name; });
  ASSERT_NE(cluster, links.end());
  const std::vector<double> hips = FbxArray<double>(ChildOf(*cluster->object, "TransformLink"));
  const Eigen::Affine3d upright = Eigen::Translation3d(0, 1, 0) * Eigen::Scaling(0.01);
  ASSERT_THAT(hips, SizeIs(16));
  EXPECT_TRUE(Eigen::Matrix4d(hips.data()).isApprox(upright.matrix(), 1e-9));
}

TEST(FbxRecordsTest, AnEmptySceneIsAFile) { EXPECT_THAT(ReadBack({}).scene.nodes, SizeIs(0)); }

TEST(FbxRecordsTest, RefusesWhatTheFormatCannotHold) {
  const auto refused = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([] { MakePuppet({.rate_hz = 1e-8}).Bytes(); }, refused("lasts longer"));
  AnimatedScene tilted = MakePuppet();
  tilted.scene.stage_from_file.rotate(Eigen::AngleAxisd(0.3, Eigen::Vector3d::UnitX()));
  EXPECT_THAT([&] { tilted.Bytes(); }, refused("axes are tilted"));
}

}  // namespace
}  // namespace driftless
