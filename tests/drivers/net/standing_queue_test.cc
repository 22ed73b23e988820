#include "drivers/net/standing_queue.h"

#include <gtest/gtest.h>

namespace driftless {
namespace {

using namespace std::chrono_literals;

TEST(StandingQueue, LetsABurstDrainAndShedsAQueueThatStays) {
  StandingQueue queue(10ms, 100ms);
  const auto sheds = [&](Duration now, Duration wait) {
    return queue.ShouldShed(ServerTime(now - wait), ServerTime(now));
  };
  EXPECT_FALSE(sheds(5000ms, 3s));
  EXPECT_FALSE(sheds(5099ms, 1s));
  EXPECT_FALSE(sheds(5101ms, 1ms));
  EXPECT_FALSE(sheds(6000ms, 11ms));
  EXPECT_TRUE(sheds(6100ms, 11ms));
  EXPECT_TRUE(sheds(6101ms, 6ms));
  EXPECT_FALSE(sheds(6102ms, 5ms));
  EXPECT_FALSE(sheds(6103ms, 9ms));
  EXPECT_TRUE(sheds(6104ms, 11ms));
  EXPECT_FALSE(sheds(6105ms, 1ms));
  EXPECT_FALSE(sheds(7200ms, 11ms));
}

}  // namespace
}  // namespace driftless
