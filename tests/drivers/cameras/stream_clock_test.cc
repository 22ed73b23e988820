#include "drivers/cameras/stream_clock.h"

#include <gtest/gtest.h>

#include <random>

namespace driftless {
namespace {

using namespace std::chrono_literals;

TEST(StreamClockTest, RemovesJitterAndStallsAndFollowsDrift) {
  for (const double drift : {-1e-4, 0.0, 1e-4}) {
    std::mt19937 random(1);
    std::exponential_distribution<double> jitter_s(1 / 0.02);
    StreamClock clock;
    ServerTime arrival;
    for (int frame = 0; frame < 100'000; ++frame) {
      const ServerTime sent(frame * 40ms);
      arrival = std::max(arrival, sent + FromSeconds(frame % 1000 == 999 ? 1.5 : jitter_s(random)));
      const ServerTime time = clock.Stamp(arrival, 5h + FromSeconds(frame * 0.04 * (1 + drift)));
      if (frame > 100) {
        ASSERT_NEAR(ToSeconds(time - sent), 0, 0.004) << frame;
      }
    }
  }
}

TEST(StreamClockTest, TakesTheArrivalWithoutATimestampAndAfterAJump) {
  StreamClock clock;
  ServerTime arrival;
  for (const std::optional<Duration> timestamp :
       std::vector<std::optional<Duration>>{{}, 10s, 5s, 5s, 20s, {}, Duration::min(), Duration::max()}) {
    arrival += 40ms;
    EXPECT_EQ(clock.Stamp(arrival, timestamp), arrival);
  }
}

TEST(StreamClockTest, GivesUpOnAClockThatStaysBehind) {
  StreamClock clock;
  clock.Stamp(ServerTime(), 0s);
  Duration lag{};
  for (Duration timestamp = 40ms; timestamp < 3s; timestamp += 40ms) {
    lag = ServerTime(timestamp + 1s) - clock.Stamp(ServerTime(timestamp + 1s), timestamp);
    EXPECT_EQ(lag > 900ms, timestamp < 2050ms);
  }
  EXPECT_EQ(lag, 0s);
}

}  // namespace
}  // namespace driftless
