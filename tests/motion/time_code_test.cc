#include "motion/time_code.h"

#include <gtest/gtest.h>

namespace driftless {
namespace {

std::string LabelAfter(const TimeCode& code, int frames) {
  return TimeCodeText(TimeCodeAfter(code, frames * (code.drops_frames ? 1.001 : 1) / code.frame_rate));
}

TEST(TimeCodeTest, CountsOnAndBackThroughMidnight) {
  EXPECT_EQ(LabelAfter({10, 2, 3, 24, 25}, 1), "10:02:04:00");
  EXPECT_EQ(LabelAfter({23, 59, 59, 23, 24}, 1), "00:00:00:00");
  EXPECT_EQ(LabelAfter({0, 0, 0, 0, 1000}, -1), "23:59:59:999");
  EXPECT_EQ(LabelAfter({0, 0, 0, 0, 30, true}, -1), "23:59:59;29");
  EXPECT_EQ(TimeCodeText(TimeCodeAfter({1, 0, 0, 5, 25}, 0.039)), "01:00:00:05");
  EXPECT_EQ(TimeCodeText(TimeCodeAfter({1, 0, 0, 5, 25}, -0.001)), "01:00:00:04");
}

TEST(TimeCodeTest, DropsLabelsInEachMinuteButEveryTenth) {
  for (const int rate : {30, 60}) {
    const TimeCode start{23, 49, 0, rate / 15, rate, true};
    TimeCode counted = start;
    for (int frame = 0; frame < 13 * 60 * rate; ++frame) {
      ASSERT_EQ(TimeCodeAfter(start, frame * 1.001 / rate), counted) << TimeCodeText(counted);
      ASSERT_EQ(TimeCodeAfter(counted, -frame * 1.001 / rate), start) << TimeCodeText(counted);
      if (++counted.frames < rate) continue;
      counted.frames = 0;
      if (++counted.seconds < 60) continue;
      counted.seconds = 0;
      counted.minutes = (counted.minutes + 1) % 60;
      if (counted.minutes == 0) counted.hours = 0;
      if (counted.minutes % 10 != 0) counted.frames = rate / 15;
    }
  }
}

TEST(TimeCodeTest, DropsNothingAtARateThatHasNoSuchCount) {
  EXPECT_EQ(TimeCodeAfter({0, 0, 59, 0, 25, true}, 1), (TimeCode{0, 1, 0, 0, 25, true}));
  EXPECT_EQ(TimeCodeAfter({}, 1), TimeCode());
}

}  // namespace
}  // namespace driftless
