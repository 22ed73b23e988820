#include "drivers/cameras/frame_clock.h"

#include <gmock/gmock.h>

#include <vector>

namespace driftless {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

std::vector<Duration> Stamp(const std::vector<std::optional<Duration>>& timestamps) {
  FrameClock clock(40ms);
  std::vector<Duration> times;
  times.reserve(timestamps.size());
  for (const auto& timestamp : timestamps) times.push_back(clock.Stamp(timestamp).time_since_epoch());
  return times;
}

TEST(FrameClockTest, KeepsGapsAndStartsAtZero) {
  EXPECT_THAT(Stamp({-30ms, 3ms, 9000ms}), ElementsAre(0ms, 33ms, 9030ms));
  EXPECT_THAT(Stamp({1'800'000'000s, 1'800'000'001s}), ElementsAre(0s, 1s));
}

TEST(FrameClockTest, FillsInMissingTimestamps) {
  EXPECT_THAT(Stamp({std::nullopt, 500ms, 530ms, std::nullopt, 600ms}), ElementsAre(0ms, 40ms, 70ms, 110ms, 140ms));
}

TEST(FrameClockTest, ARepeatedTimestampDelaysOnlyItsOwnFrame) {
  EXPECT_THAT(Stamp({0ms, 40ms, 40ms, 80ms}), ElementsAre(0ms, 40ms, 40100us, 80ms));
}

TEST(FrameClockTest, CarriesOnAfterAJump) {
  EXPECT_THAT(Stamp({5000ms, 5040ms, 0ms, 30ms, 20h}), ElementsAre(0ms, 40ms, 80ms, 110ms, 150ms));
  EXPECT_THAT(Stamp({0ms, Duration::max(), Duration::min(), 120ms}), ElementsAre(0ms, 40ms, 80ms, 120ms));
}

}  // namespace
}  // namespace driftless
