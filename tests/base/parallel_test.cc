#include "base/parallel.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <barrier>
#include <thread>

namespace driftless {
namespace {

TEST(ForEachInParallel, DoesEachIndexOnceAlsoWhenNested) {
  for (const int threads : {1, 2, 5}) {
    std::vector<int> calls(40 * 30);
    ForEachInParallel(
        40, [&](std::size_t row) { ForEachInParallel(30, [&](std::size_t column) { ++calls[row * 30 + column]; }, 2); },
        threads);
    EXPECT_THAT(calls, testing::Each(1));
  }
}

TEST(ForEachInParallel, HelpersWorkAtOnceWithTheCallersNicenessAndAShareOfTheCores) {
  const int all = UsableCores();
  ForEachInParallel(3, [](std::size_t /*index*/) {}, 3);
  std::jthread([&] {
    const int niceness = nice(1);
    std::barrier meeting(3);
    const auto work = [&](std::size_t /*index*/) {
      meeting.arrive_and_wait();
      EXPECT_EQ(getpriority(PRIO_PROCESS, 0), niceness);
      EXPECT_EQ(UsableCores(), std::max(all / 3, 1));
    };
    ForEachInParallel(3, work, 8);
    EXPECT_EQ(UsableCores(), all);
    SpareOneCore();
    EXPECT_EQ(UsableCores(), std::max(all - 1, 1));
  }).join();
}

TEST(ForEachInParallel, ThrowsAnExceptionOnceNoWorkIsRunningAndCanBeUsedAgain) {
  std::atomic<int> running = 0;
  std::barrier meeting(2);
  const auto work = [&](std::size_t index) {
    running += index == 0 ? 0 : 1;
    if (index < 2) meeting.arrive_and_wait();
    if (index == 0) throw std::range_error("the first");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    --running;
  };
  EXPECT_THROW(ForEachInParallel(100'000, work, 2), std::range_error);
  EXPECT_EQ(running, 0);
  ForEachInParallel(7, [&](std::size_t /*index*/) { ++running; }, 2);
  EXPECT_EQ(running, 7);
}

}  // namespace
}  // namespace driftless
