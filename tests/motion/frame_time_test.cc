#include "motion/frame_time.h"

#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

double RateAfterUnrounding(double written_s) {
  Clip clip = Clip::OfFrames(PersonSkeleton(), written_s, 2);
  const bool is_changed = UnroundFrameTime(clip).has_value();
  EXPECT_EQ(is_changed, clip.frame_time_s() != written_s);
  return 1 / clip.frame_time_s();
}

TEST(UnroundFrameTime, FindsTheUsualRateBehindTheDigits) {
  for (const auto& [written_s, rate] : {std::pair(0.017, 60.0),
                                        {0.0167, 60},
                                        {0.0166, 60},
                                        {0.033, 30},
                                        {0.0083, 120},
                                        {0.042, 24},
                                        {0.011, 90},
                                        {0.0042, 240},
                                        {0.0334, 30 / 1.001}}) {
    EXPECT_NEAR(RateAfterUnrounding(written_s), rate, 1e-9) << written_s;
  }
}

TEST(UnroundFrameTime, LeavesWholeRatesOddRatesAndEnoughDigits) {
  for (const double written_s : {0.01, 0.02, 0.04, 0.008, 0.0125, 1.0, 0.0171, 0.023, 0.016667, 0.016683, 1.0 / 60})
    EXPECT_EQ(RateAfterUnrounding(written_s), 1 / written_s);
}

TEST(UnroundFrameTime, KeepsEveryValue) {
  const Clip walk = WalkingClip();
  Clip clip = ParseBvh(ReplaceAll(BvhText(walk), "0.0166666666667", "0.017"));
  EXPECT_EQ(UnroundFrameTime(clip), 0.017);
  EXPECT_EQ(clip.frame_count(), walk.frame_count());
  EXPECT_THAT(WorldPosition(clip, 59, "LeftFoot") / 100, IsWithin(1e-9, WorldPosition(walk, 59, "LeftFoot")));
}

}  // namespace
}  // namespace driftless
