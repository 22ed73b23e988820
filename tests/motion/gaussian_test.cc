#include "motion/gaussian.h"

#include <gmock/gmock.h>

#include <numbers>

namespace driftless {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(GaussianSmooth, SpreadsAnImpulseIntoAGaussian) {
  std::vector<double> impulse(101);
  impulse[50] = 1;
  const std::vector<double> smoothed = GaussianSmooth(impulse, 3);
  for (int i = 40; i <= 60; ++i) {
    EXPECT_NEAR(smoothed[i], std::exp(-(i - 50) * (i - 50) / 18.0) / (3 * std::sqrt(2 * std::numbers::pi)), 1e-4) << i;
  }
}

TEST(GaussianSmooth, SteadyMotionDoesNotLagAtTheEndsOrWithoutLookAhead) {
  std::vector<double> ramp(40);
  for (int i = 0; i < 40; ++i) ramp[i] = 2 + 0.5 * i;
  for (const int look_ahead : {0, 2, kUnlimitedLookAhead}) {
    EXPECT_THAT(GaussianSmooth(ramp, 5, look_ahead), Pointwise(DoubleNear(1e-9), ramp));
  }
}

TEST(GaussianSmooth, SeesNoFurtherThanItsLookAhead) {
  std::vector<double> step(40);
  std::fill(step.begin() + 20, step.end(), 1);
  const std::vector<double> smoothed = GaussianSmooth(step, 4, 2);
  EXPECT_EQ(smoothed[17], 0);
  EXPECT_GT(smoothed[18], 0);
}

TEST(GaussianSmooth, LeavesValuesAloneWhenThereIsNothingToSmooth) {
  const std::vector<double> values = {3, -1, 4};
  EXPECT_EQ(GaussianSmooth(values, 0), values);
  EXPECT_EQ(GaussianSmooth(std::vector<double>{7}, 100), std::vector<double>{7});
  EXPECT_TRUE(GaussianSmooth(std::vector<double>{}, 1).empty());
}

}  // namespace
}  // namespace driftless
