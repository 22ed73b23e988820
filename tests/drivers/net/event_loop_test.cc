#include <csignal>
#include <thread>

#include "tests/drivers/net/net_fixture.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;
using EventLoopTest = LoopTest;

TEST_F(EventLoopTest, TakesTasksAndAStopFromAnotherThread) {
  std::thread::id ran_on;
  const std::jthread other([&] {
    loop.Post([&] {
      ran_on = std::this_thread::get_id();
      std::jthread([this] { loop.Stop(); }).join();
    });
  });
  loop.Run();
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

TEST_F(EventLoopTest, HeedsAStopThatCameFirstAndRunsAgain) {
  int runs = 0;
  loop.Post([&] { ++runs; });
  loop.Stop();
  loop.Run();
  EXPECT_EQ(runs, 0);
  EXPECT_TRUE(RunUntil([&] { return runs == 1; }));
}

TEST_F(EventLoopTest, RunsTimersInOrderAndNeverEarly) {
  const ServerTime start = ServerClock::now();
  std::vector<int> order;
  for (const int delay_ms : {9, 3, 6}) {
    loop.At(start + delay_ms * 1ms, [&, delay_ms] {
      EXPECT_GE(ServerClock::now(), start + delay_ms * 1ms);
      order.push_back(delay_ms);
    });
  }
  ASSERT_TRUE(RunUntil([&] { return order.size() == 3; }));
  EXPECT_THAT(order, testing::ElementsAre(3, 6, 9));
}

TEST_F(EventLoopTest, SkipsTheTurnsOfARoutineThatItMissed) {
  int turns = 0;
  loop.Every(10ms, [&] { ++turns; });
  std::this_thread::sleep_for(100ms);
  const ServerTime start = ServerClock::now();
  ASSERT_TRUE(RunUntil([&] { return turns >= 5; }));
  EXPECT_GE(ServerClock::now() - start, 30ms);
}

TEST_F(EventLoopTest, HandlesASignalEachTime) {
  int signals = 0;
  loop.OnSignal(SIGUSR1, [&] { ++signals; });
  for (int count = 1; count <= 2; ++count) {
    std::raise(SIGUSR1);
    EXPECT_TRUE(RunUntil([&] { return signals == count; }));
  }
}

}  // namespace
}  // namespace driftless
