#include <gmock/gmock.h>

#include "tests/formats/fbx/sample_files.h"

namespace driftless {
namespace {

// One model, whose X is the key's frame.
SampleFbx Slide(const std::string& settings, double rate_hz, const std::vector<double>& frames,
                const std::string& entries = "") {
  SampleFbx fbx;
  fbx.settings = settings;
  fbx.frames_per_s = rate_hz;
  const int hips = fbx.Model("Hips", 0, entries);
  SampleKeys keys;
  for (const double frame : frames) keys.push_back({frame, frame - frames[0]});
  fbx.Take("Slide", frames.front(), frames.back());
  fbx.Animate(hips, "Lcl Translation", {keys});
  return fbx;
}

Animation FirstTakeOf(const SampleFbx& fbx) { return ReadTake(ReadFbxBytes(fbx.Text()), 0); }

TEST(FbxTakesTest, SparseKeysAreReadAtTheFilesRate) {
  for (const auto& [mode, rate_hz] : {std::pair(0, 30.0),
                                      {1, 120},
                                      {3, 60},
                                      {8, 30 / 1.001},
                                      {10, 25},
                                      {13, 24 / 1.001},
                                      {14, 12.5},
                                      {17, 60 / 1.001}}) {
    const Animation take = FirstTakeOf(
        Slide(Flag("TimeMode", mode) + Entry("CustomFrameRate", mode == 14 ? 12.5 : -1), rate_hz, {0, 10, 20}));
    EXPECT_NEAR(1 / take.frame_time_s, rate_hz, 1e-9) << mode;
    ASSERT_EQ(take.frame_count, 21) << mode;
    EXPECT_NEAR(take.nodes.at(0).translations.at(7).x(), 7, 1e-5);
  }
}

TEST(FbxTakesTest, EvenKeysKeepTheirOwnRateAndValues) {
  for (const double rate_hz : {24.0, 30 / 1.001, 60 / 1.001, 100.0, 240.0}) {
    const Animation take = FirstTakeOf(Slide(Flag("TimeMode", 6), rate_hz, {1, 2, 3, 4, 7, 8, 9}));
    EXPECT_NEAR(1 / take.frame_time_s, rate_hz, 1e-9);
    EXPECT_EQ(take.frame_count, 9);
  }
  const Animation in_milliseconds = FirstTakeOf(Slide(Flag("TimeMode", 3), 1000, {0, 17, 33, 50, 67, 83, 100}));
  EXPECT_NEAR(1 / in_milliseconds.frame_time_s, 60, 1e-9);
  EXPECT_EQ(in_milliseconds.nodes.at(0).translations.at(2).x(), 33);
}

TEST(FbxTakesTest, EachTakeHasItsOwnSpan) {
  SampleFbx fbx;
  const int hips = fbx.Model("Hips");
  fbx.Take("Empty", 0, 100);
  fbx.Take("Trimmed", 30, 45);
  fbx.Animate(hips, "Lcl Translation", {{{0, 0}, {60, 60}}});
  fbx.Layer(Flag("Mute", 1));
  fbx.Animate(hips, "Lcl Translation", {{{0, 500}, {60, 900}}});
  fbx.Take("Short", 0, 200);
  fbx.Animate(hips, "Lcl Translation", {{{0, 0}, {60, 6}}});
  fbx.Take("Still", 0, 9);
  fbx.Animate(hips, "Lcl Translation", {{{0, 5}}});
  const FbxFile file = ReadFbxBytes(fbx.Text());
  using testing::FieldsAre;
  EXPECT_THAT(ListTakes(file), testing::ElementsAre(FieldsAre("Empty", 0), FieldsAre("Trimmed", 0.5),
                                                    FieldsAre("Short", 2), FieldsAre("Still", 0)));
  EXPECT_EQ(ReadTake(file, 0).frame_count, 1);
  EXPECT_EQ(ReadTake(file, 1).nodes.at(0).translations.at(0).x(), 30);
  EXPECT_EQ(ReadTake(file, 3).frame_count, 10);
}

TEST(FbxTakesTest, TimeCodeComesFromALateStartOrFromProperties) {
  const auto label = [](int mode, double rate_hz, double frame, const std::string& entries = "") {
    const Animation take = FirstTakeOf(Slide(Flag("TimeMode", mode), rate_hz, {frame, frame + 1, frame + 2}, entries));
    EXPECT_EQ(take.frame_count, 3);
    return take.time_code ? TimeCodeText(*take.time_code) : "none";
  };
  EXPECT_EQ(label(10, 25, 1), "none");
  EXPECT_EQ(label(10, 25, 25 * 36123 + 4), "10:02:03:04");
  EXPECT_EQ(label(9, 30 / 1.001, 108000), "01:00:00:00");
  EXPECT_EQ(label(8, 30 / 1.001, 107892), "01:00:00;00");
  const std::string entries = Flag("TCHour", 7) + Flag("TCMinute", 8) + Flag("TCSecond", 9) + Flag("TCFrame", 28);
  EXPECT_EQ(label(10, 25, 0, entries + Flag("TCRate", 30)), "07:08:09:28");
  EXPECT_EQ(label(10, 25, 0, entries + Entry("TCRate", "KString", "\"29.97df\"")), "07:08:09;28");
  EXPECT_EQ(label(10, 25, 0, entries), "none");

  SampleFbx keyed = Slide("", 30, {0, 1, 2}, entries);
  keyed.Animate(1, "TCFrame", {{{0, 11}, {2, 13}}});
  EXPECT_EQ(FirstTakeOf(keyed).time_code, TimeCode({7, 8, 9, 11, 30}));
}

// A parent with a scale along X, a child that turns by 45 degrees, and that one's tip.
TEST(FbxTakesTest, ScalesAreInheritedInThreeWays) {
  const double diagonal = std::sqrt(0.5);
  for (const auto& [type, scale, tip] :
       {std::tuple(0, Eigen::Vector3d(3, 1, 1), Eigen::Vector3d(3 * diagonal, 3 * diagonal, 0)),
        {1, {3, 1, 1}, {3 * diagonal, diagonal, 0}},
        {2, {3, 1, 1}, {diagonal, diagonal, 0}},
        {2, {3, 3, 3}, {diagonal, diagonal, 0}}}) {
    SampleFbx fbx;
    fbx.model_defaults = Flag("InheritType", type) + Entry("Lcl Translation", {100, 0, 0});
    const int elbow = fbx.Model("Elbow", fbx.Model("Arm", 0, Entry("Lcl Scaling", scale)));
    fbx.Model("Tip", elbow);
    fbx.Take("Bend", 0, 1);
    fbx.Animate(elbow, "Lcl Rotation", {{}, {}, {{0, 0}, {1, 45}}});
    const FbxFile file = ReadFbxBytes(fbx.Text());
    EXPECT_NEAR(StageFromNodes(file.scene, {}, 0)[2].translation().x(), type == 2 ? 5 : 7, 1e-9);
    EXPECT_TRUE(StageFromNodes(file.scene, ReadTake(file, 0), 1)[2].translation().isApprox(
        Eigen::Vector3d(4, 0, 0) + tip, 1e-6))
        << type;
  }
}

}  // namespace
}  // namespace driftless
