#include "server/live/suit_clock.h"

#include <gmock/gmock.h>

#include <random>

namespace driftless {
namespace {

using Unit = SenderStamp::Unit;

constexpr double kLeastLatencyS = 0.01;

VideoTime At(double seconds) { return VideoTime(FromSeconds(seconds)); }

struct Wire {
  double rate = 100;
  double seconds = 60;
  double jitter_s = 0.008;  // The mean of an exponential distribution.
  double stall_s = 0;       // Every five seconds. The poses then come in a burst.
  double loss = 0;
  std::function<SenderStamp(long frame, double time_s)> stamp = [](long, double time_s) {
    return SenderStamp{Unit::kSeconds, 1000 + time_s};
  };
};

struct Mapped {
  double worst_error_s = 0;  // From the sampling time plus the least latency, after the first three seconds.
  double worst_step_error_s = 0;
  int breaks = 0, refused = 0;
};

Mapped Send(const Wire& wire) {
  std::mt19937 random(1);
  SuitClockMap clock;
  Mapped mapped;
  double arrival_s = 0, last_sent_s = 0;
  VideoTime last = VideoTime::min();
  for (long frame = 0; frame < wire.rate * wire.seconds; ++frame) {
    const double time_s = frame / wire.rate;
    if (std::bernoulli_distribution(wire.loss)(random)) continue;
    const double into_stall_s = std::fmod(time_s, 5);
    const double held_s = time_s >= 5 ? std::max(wire.stall_s - into_stall_s, 0.0) : 0;
    arrival_s = std::max(arrival_s,
                         time_s + kLeastLatencyS + held_s + wire.jitter_s * std::exponential_distribution<>()(random));
    const std::optional<PoseTiming> timing = clock.Map(wire.stamp(frame, time_s), At(arrival_s));
    if (!timing) {
      ++mapped.refused;
      continue;
    }
    EXPECT_GT(timing->time, std::exchange(last, timing->time));
    mapped.breaks += timing->follows_break ? 1 : 0;
    const double step_s = time_s - std::exchange(last_sent_s, time_s);
    if (time_s < 3) continue;
    mapped.worst_error_s =
        std::max(mapped.worst_error_s, std::abs(ToSeconds(timing->time - At(time_s + kLeastLatencyS))));
    mapped.worst_step_error_s = std::max(mapped.worst_step_error_s, std::abs(timing->step_s - step_s));
  }
  return mapped;
}

TEST(SuitClockMap, SeesThroughJitterAndLoss) {
  const Mapped mapped = Send({.loss = 0.1});
  EXPECT_LT(mapped.worst_error_s, 0.003);
  EXPECT_LT(mapped.worst_step_error_s, 1e-6);
  EXPECT_EQ(mapped.breaks + mapped.refused, 0);
}

TEST(SuitClockMap, SpreadsOutBursts) {
  for (const double stall_s : {0.3, 1.5}) {
    const Mapped mapped = Send({.stall_s = stall_s});
    EXPECT_LT(mapped.worst_error_s, 0.01) << stall_s;
    EXPECT_EQ(mapped.breaks, 0);
  }
}

TEST(SuitClockMap, FollowsAClockThatRunsFastOrSlow) {
  for (const double factor : {0.9995, 1.0005}) {
    const auto stamp = [&](long, double time_s) { return SenderStamp{Unit::kSeconds, factor * time_s}; };
    EXPECT_LT(Send({.seconds = 600, .stamp = stamp}).worst_error_s, 0.004) << factor;
  }
}

TEST(SuitClockMap, GoesOnThroughAWrap) {
  const Mapped mapped = Send(
      {.stamp = [](long, double time_s) { return SenderStamp{Unit::kSeconds, std::fmod(990 + time_s, 1000), 1000}; }});
  EXPECT_LT(mapped.worst_error_s, 0.003);
  EXPECT_EQ(mapped.breaks + mapped.refused, 0);
}

TEST(SuitClockMap, LearnsTheRateOfFrameNumbers) {
  for (const double rate : {30, 125}) {
    const auto stamp = [](long frame, double) {
      return SenderStamp{Unit::kFrames, 2.0 * ((frame + 3000) % 4096), 8192};
    };
    const Mapped mapped = Send({.rate = rate, .stall_s = 0.3, .loss = 0.05, .stamp = stamp});
    EXPECT_LT(mapped.worst_error_s, 0.015) << rate;
    EXPECT_LT(mapped.worst_step_error_s, 0.002) << rate;
    EXPECT_EQ(mapped.breaks + mapped.refused, 0);
  }
}

TEST(SuitClockMap, SteadiesArrivalsWhereThereIsNoClock) {
  for (const SenderStamp stamp : {SenderStamp{}, SenderStamp{Unit::kSeconds, 0}}) {
    const Mapped mapped = Send({.rate = 60, .jitter_s = 0.005, .stamp = [&](long, double) { return stamp; }});
    EXPECT_LT(mapped.worst_error_s, 0.015);  // The arrivals are up to 40 ms late.
    EXPECT_EQ(mapped.breaks + mapped.refused, 0);
  }
}

TEST(SuitClockMap, StartsAgainWithTheSuit) {
  for (const double leap_s : {-500, 500}) {
    const auto stamp = [&](long, double time_s) {
      return SenderStamp{Unit::kSeconds, time_s + (time_s > 20 ? leap_s : 0)};
    };
    const Mapped mapped = Send({.jitter_s = 0.002, .stamp = stamp});
    EXPECT_LT(mapped.worst_error_s, 0.015);
    EXPECT_EQ(mapped.breaks, 1);
    EXPECT_EQ(mapped.refused, 0);
  }
}

TEST(SuitClockMap, ALongSilenceIsABreak) {
  SuitClockMap clock;
  clock.Map({Unit::kSeconds, 0}, At(0));
  const PoseTiming timing = clock.Map({Unit::kSeconds, 30}, At(30)).value();
  EXPECT_TRUE(timing.follows_break);
  EXPECT_LT(timing.step_s, 0.1);
}

TEST(SuitClockMap, DropsAnOvertakenPoseButNotAClockThatStepsBack) {
  SuitClockMap clock;
  ASSERT_TRUE(clock.Map({Unit::kSeconds, 5}, At(0)));
  ASSERT_TRUE(clock.Map({Unit::kSeconds, 5.02}, At(0.02)));
  EXPECT_FALSE(clock.Map({Unit::kSeconds, 5.01}, At(0.021)));

  const Mapped mapped = Send(
      {.stamp = [](long, double time_s) { return SenderStamp{Unit::kSeconds, time_s - (time_s > 20 ? 0.6 : 0)}; }});
  EXPECT_LE(mapped.refused, 12);
  EXPECT_EQ(mapped.breaks, 0);
}

TEST(SuitClockMap, AcceptsADelayThatLasts) {
  SuitClockMap clock;
  VideoTime time;
  for (int frame = 0; frame <= 400; ++frame)
    time = clock.Map({Unit::kSeconds, frame / 100.0}, At(frame / 100.0 + (frame > 100 ? 0.3 : 0))).value().time;
  EXPECT_NEAR(ToSeconds(time - At(4.3)), 0, 0.002);
}

TEST(SuitClockMap, GivesSaneTimesForAnyStamps) {
  std::mt19937 random(2);
  SuitClockMap clock;
  double arrival_s = 0, value = 0;
  VideoTime last = VideoTime::min();
  const auto any_size = [&](double least, double most) {
    return std::pow(10, std::uniform_real_distribution(least, most)(random));
  };
  for (int pose = 0; pose < 100000; ++pose) {
    arrival_s += any_size(-6, 0.3);
    value = random() % 1000 == 0 ? 1e300 : (value < 1e300 ? value : 0) + (random() % 4 == 0 ? -1 : 1) * any_size(-6, 1);
    const auto timing =
        clock.Map({static_cast<Unit>(pose / 500 % 3), value, pose % 2000 < 300 ? 7.0 : 0}, At(arrival_s));
    if (!timing) continue;
    ASSERT_GT(timing->time, std::exchange(last, timing->time));
    ASSERT_LT(timing->time, At(arrival_s + 0.001));
    ASSERT_THAT(timing->step_s, testing::AllOf(testing::Ge(pose == 0 ? 0 : 1e-4), testing::Le(10)));
  }
}

}  // namespace
}  // namespace driftless
