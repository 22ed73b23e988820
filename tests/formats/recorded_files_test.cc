#include <nlohmann/json.hpp>

#include "formats/bvh/bvh.h"
#include "formats/import/suit_file.h"
#include "motion/figure.h"
#include "motion/suit_recording.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

// The counts and positions are those that the captures' SOURCES.md lists. A height is the sum of the file's offsets
// from sole to crown, but mocopi has no crown.
struct Capture {
  const char* name;
  const char* path;
  int joints;
  int frames;
  double frame_time_s;
  bool rest_frame;
  double height_m;
  int frame = 0;
  const char* joint = nullptr;
  std::array<double, 3> position_cm{};
};

constexpr Capture kCaptures[] = {
    {"Xsens", "captures/xsens/test_mocap.bvh", 23, 112, 0.016667, true, 1.63, 100, "Head", {-1.45, 57.15, 0.34}},
    {"Neuron",
     "captures/neuron/axis_neuron_nodisp.bvh",
     59,
     2156,
     0.008,
     false,
     1.73,
     100,
     "LeftHand",
     {37.19, 120.10, 17.39}},
    {"NeuronDisplacement",
     "captures/neuron/axis_neuron_disp_2frames.bvh",
     59,
     2,
     0.008,
     false,
     1.99,
     1,
     "RightFoot",
     {-23.13, 10.72, 18.29}},
    {"AxisStudio", "captures/neuron/axis_studio_PNS_hierarchy.bvh", 59, 0, 0.01, false, 1.73},
    {"Rokoko", "captures/rokoko/Walking_1.bvh", 74, 468, 0.033333, true, 1.79, 100, "Head", {27.75, 154.97, -260.03}},
    {"Mocopi", "captures/mocopi/jump.bvh", 27, 802, 0.016667, true, 1.72, 100, "l_hand", {16.65, 85.49, 3.54}},
};

void ExpectUprightAndWrittenBackUnchanged(const std::filesystem::path& path, const SuitRecording& recording) {
  EXPECT_GT(Figure(recording.clip.skeleton(), recording.humanoid, recording.standing_pose).LongAxis().y(), 0.99);
  const Clip given = ReadBvh(path);
  const Clip written = ParseBvh(BvhText(recording.clip));
  EXPECT_EQ(written.frame_time_s(), given.frame_time_s());
  EXPECT_TRUE(
      std::ranges::equal(written.skeleton().joints, given.skeleton().joints, [](const Joint& a, const Joint& b) {
        return a.name == b.name && a.parent == b.parent && a.offset == b.offset && a.end_site == b.end_site &&
               a.channels == b.channels;
      }));
  ASSERT_EQ(written.frame_count(), given.frame_count());
  for (int frame = 0; frame < given.frame_count(); ++frame) {
    ASSERT_TRUE(std::ranges::equal(written.Values(frame), given.Values(frame))) << frame;
  }
}

class CaptureTest : public testing::TestWithParam<Capture> {};

TEST_P(CaptureTest, IsUnderstood) {
  const Capture& capture = GetParam();
  DRIFTLESS_SKIP_WITHOUT_SHARED(capture.path);
  const SuitRecording recording = LoadSuitRecording(SharedPath(capture.path));
  EXPECT_EQ(recording.clip.skeleton().joints.size(), capture.joints);
  EXPECT_EQ(recording.clip.frame_count(), capture.frames);
  EXPECT_EQ(recording.clip.frame_time_s(), capture.frame_time_s);
  EXPECT_EQ(recording.first_motion_frame == 1, capture.rest_frame);
  EXPECT_NEAR(recording.height_m, capture.height_m, 0.015);
  if (capture.joint != nullptr) {
    const Eigen::Vector3d position_cm = 100 * WorldPosition(recording.clip, capture.frame, capture.joint);
    EXPECT_THAT(position_cm, IsWithin(0.01, Eigen::Vector3d(capture.position_cm.data())));
  }
  ExpectUprightAndWrittenBackUnchanged(SharedPath(capture.path), recording);
}

INSTANTIATE_TEST_SUITE_P(All, CaptureTest, testing::ValuesIn(kCaptures),
                         [](const auto& capture) { return capture.param.name; });

TEST(BenchmarkTakesTest, HaveTheirTrueHeightAndRestFrame) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  for (const char* name : {"walk/suit", "jumps/suit", "climb/suit", "glide/suit", "cartwheel/suit", "keyed/suit",
                           "clutter/suit", "duet/suit1", "duet/suit2", "real-beam-1/suit", "real-beam-3/suit",
                           "real-walk/suit", "real-room/suit", "real-sit/suit"}) {
    const std::filesystem::path path = (SharedPath("takes") / name).replace_extension(".bvh");
    SCOPED_TRACE(path);
    const nlohmann::json truth = nlohmann::json::parse(ReadBytes(path.parent_path() / "take.json")).at("truth");
    const nlohmann::json& suit = truth.at(path.stem().string());
    const SuitRecording recording = LoadSuitRecording(path);
    EXPECT_EQ(recording.first_motion_frame == 1, truth.value("rest_frame", false));
    if (suit.contains("height_m")) {
      // The suits' bones are wrong by this share.
      const double tolerance = truth.at("bone_error").get<double>();
      EXPECT_NEAR(recording.height_m / suit.at("height_m").get<double>(), 1, tolerance);
    }
    ExpectUprightAndWrittenBackUnchanged(path, recording);
  }
}

}  // namespace
}  // namespace driftless
