#include "base/frame_view.h"

#include <gmock/gmock.h>

namespace driftless {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(ToYuvTest, GivesTheStandardsColourBars) {
  EXPECT_THAT(ToYuv({255, 255, 255}, {}), ElementsAre(235, 128, 128));
  EXPECT_THAT(ToYuv({255, 0, 0}, {ColorMatrix::kBt601}), ElementsAre(81, 90, 240));
  EXPECT_THAT(ToYuv({0, 255, 0}, {ColorMatrix::kBt709}), ElementsAre(173, 42, 26));
  EXPECT_THAT(ToYuv({0, 0, 255}, {ColorMatrix::kBt2020}), ElementsAre(29, 240, 119));
  EXPECT_THAT(ToYuv({255, 0, 0}, {ColorMatrix::kBt601, true}), ElementsAre(76, 85, 255));
}

TEST(FrameTest, BeginsBlackWithChromaRoundedUp) {
  const Frame frame({5, 3}, {});
  EXPECT_THAT(frame.plane(0), Each(16));
  EXPECT_THAT(frame.plane(2), Each(128));
  EXPECT_EQ(frame.view().planes[1].size, (ImageSize{3, 2}));
}

TEST(FrameTest, CopiesAViewWithoutItsPadding) {
  const std::array<std::uint8_t, 6> bytes = {1, 2, 99, 3, 4, 99};
  const VideoTime time(FromSeconds(2));
  const Frame frame(FrameView{{{{bytes.data(), 3, {2, 2}}, {&bytes[1], 3, {1, 1}}, {&bytes[3], 3, {1, 1}}}}, {}, time});
  EXPECT_THAT(frame.plane(0), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(frame.plane(1), ElementsAre(2));
  EXPECT_THAT(frame.plane(2), ElementsAre(3));
  EXPECT_EQ(frame.view().time, time);
}

}  // namespace
}  // namespace driftless
