#include "simulation/replay/impairments.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace driftless {
namespace {

constexpr int kDatagrams = 10000;
constexpr Duration kSpacing = std::chrono::milliseconds(10);

struct Journey {
  std::vector<int> numbers;  // As they were delivered.
  std::vector<Duration> delays;
};

Journey CarryNumbers(const Impairments& impairments) {
  BadNetwork network(impairments);
  Journey journey;
  Duration latest{};
  for (int number = 0; number <= kDatagrams; ++number) {
    for (const auto& [time, datagram] :
         number < kDatagrams ? network.Carry(number * kSpacing, std::to_string(number)) : network.Drain()) {
      journey.numbers.push_back(std::stoi(datagram));
      journey.delays.push_back(time - journey.numbers.back() * kSpacing);
      EXPECT_GE(time, latest);
      latest = time;
    }
  }
  EXPECT_EQ(std::ssize(journey.numbers) + network.lost(), kDatagrams);
  return journey;
}

TEST(BadNetworkTest, LosesItsShareAndDelaysNothing) {
  for (const double loss : {0.0, 0.2, 1.0}) {
    const Journey journey = CarryNumbers({.loss = loss});
    EXPECT_NEAR(journey.numbers.size(), kDatagrams * (1 - loss), 1000 * loss * (1 - loss));
    EXPECT_TRUE(std::ranges::is_sorted(journey.numbers));
    EXPECT_THAT(journey.delays, testing::Each(Duration()));
  }
}

TEST(BadNetworkTest, JittersWithinItsBoundAndInOrder) {
  const Journey journey = CarryNumbers({.jitter_s = 0.05});
  EXPECT_TRUE(std::ranges::is_sorted(journey.numbers));
  const auto [least, most] = std::ranges::minmax(journey.delays);
  EXPECT_NEAR(ToSeconds(least), 0.005, 0.005);
  EXPECT_NEAR(ToSeconds(most), 0.049, 0.001);
}

TEST(BadNetworkTest, ReordersItsShareAndLosesNone) {
  const Journey journey = CarryNumbers({.reorder = 0.1});
  int overtaken = 0, highest = 0;
  for (const int number : journey.numbers) {
    overtaken += number < highest ? 1 : 0;
    highest = std::max(highest, number);
  }
  EXPECT_NEAR(overtaken, 0.1 * kDatagrams, 120);
  EXPECT_LT(std::ranges::max(CarryNumbers({.reorder = 1}).delays), 20 * kSpacing);
}

TEST(BadNetworkTest, LosesTheSameForASeedWhateverElseItDoes) {
  const std::vector<int> survivors = CarryNumbers({.loss = 0.3, .seed = 5}).numbers;
  std::vector<int> shuffled = CarryNumbers({.loss = 0.3, .jitter_s = 0.1, .reorder = 0.3, .seed = 5}).numbers;
  std::ranges::sort(shuffled);
  EXPECT_EQ(shuffled, survivors);
  EXPECT_NE(CarryNumbers({.loss = 0.3, .seed = 6}).numbers, survivors);
}

}  // namespace
}  // namespace driftless
