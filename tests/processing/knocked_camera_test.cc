#include "processing/stage_picture.h"
#include "tests/processing/take_fixture.h"

namespace driftless {
namespace {

using KnockedCameraTest = TakeFixture;

TEST_F(KnockedCameraTest, ASmallTurnIsReportedAndCostsLittleAccuracy) {
  Simulate();
  const auto rolled_from = [&](const std::string& seconds) {
    const std::string filter = "rotate=2*PI/180:enable='gte(t," + seconds + ")'";
    return Ffmpeg({"-i", File("video.mp4"), "-vf", filter, "-preset", "ultrafast", "-crf", "15"}, seconds + ".mp4");
  };
  const std::string knocked = rolled_from("2");
  EXPECT_LT(RootError({{"--video", knocked}, {"--background", kOmit}}), RootError({{"--background", kOmit}}) + 0.02);

  for (const auto& [video, time_s] : {std::pair(knocked, 2.0), std::pair(rolled_from("0"), 0.0)}) {
    Footage footage(VideoSource(video, File("camera.yml")), [](std::string_view, double) {});
    ReadStagePicture(File("background.mp4"), {}, footage);
    for (int pass = 0; pass < 2; ++pass)
      footage.Stream("", [](const FrameView& frame) { return frame.time < VideoTime(FromSeconds(2.2)); });
    ASSERT_EQ(footage.knocks().size(), 1);
    const Knock& knock = footage.knocks().front();
    EXPECT_NEAR(ToSeconds(knock.time.time_since_epoch()), time_s, 0.04);
    EXPECT_NEAR(knock.angle_deg.value_or(0), 2, 0.1);
    EXPECT_TRUE(knock.is_corrected);
  }
}

}  // namespace
}  // namespace driftless
