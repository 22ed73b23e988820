#include <hwy/targets.h>

#include <opencv2/imgproc.hpp>
#include <random>

#include "tests/tracking/stage.h"
#include "tracking/perception/segmentation/background_estimator.h"
#include "tracking/perception/segmentation/key_color.h"
#include "tracking/perception/segmentation/learnt_stage.h"
#include "tracking/perception/segmentation/lighting.h"

namespace driftless {
namespace {

constexpr ImageSize kSize{403, 241};
constexpr Rgb kWood{150, 120, 90};
constexpr Rgb kGrey{140, 140, 140};
constexpr Rgb kGreen{53, 200, 60};
const cv::Rect kActor(80, 40, 64, 120);
const cv::Rect kBeside(200, 120, 120, 64);

Rgb Lit(Rgb color, double light) {
  const auto lit = [&](std::uint8_t level) { return static_cast<std::uint8_t>(level * light); };
  return {lit(color.r), lit(color.g), lit(color.b)};
}

struct Patch {
  cv::Rect box;
  Rgb color;
};

Frame Paint(Rgb stage, std::vector<Patch> patches = {}, double luma_noise = 0) {
  Frame frame(kSize, {});
  patches.insert(patches.begin(), {{0, 0, 1000, 1000}, stage});
  for (int plane = 0; plane < 3; ++plane) {
    const ImageSize size = frame.view().planes[plane].size;
    const int by = plane == 0 ? 1 : 2;
    cv::Mat pixels(size.height, size.width, CV_8U, frame.plane(plane).data());
    for (const auto& [box, color] : patches) {
      cv::rectangle(pixels, cv::Rect(box.tl() / by, box.size() / by), ToYuv(color, {})[plane], cv::FILLED);
    }
  }
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (std::uint8_t& level : frame.plane(0))
    level = cv::saturate_cast<std::uint8_t>(level + luma_noise * normal(random));
  return frame;
}

class SegmentationTest : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static void ExpectOnlyTheActor(const Frame& background, const Frame& frame) {
    LearntStage stage(background, true);
    stage.SetFrame(frame.view());
    ExpectOnlyTheActor([&](const Window& window) { return stage.ShotOf(window); });
  }

  static void ExpectOnlyTheActor(Rgb key, const Frame& frame) {
    ExpectOnlyTheActor([&](const Window& window) {
      return Shot{.cutout = CutoutOf(frame.view(), window), .suit_colors = RangeOfKey(key, frame.view())};
    });
  }

  static void ExpectOnlyTheActor(const std::function<Shot(const Window&)>& shot_of) {
    for (const int step : {1, 2, 4, 8}) {
      const Mask mask = Segmented(shot_of(WindowBetween(kSize, {21, 11}, {999, 999}, step)));
      ASSERT_GE(mask.window.width, 380 / step);
      int wrong = 0;
      for (int index = 0; index < std::ssize(mask.cells); ++index) {
        const Eigen::Vector2d pixel = mask.window.PixelOf({index % mask.window.width, index / mask.window.width});
        wrong += (mask.cells[index] == 1) != kActor.contains(cv::Point2d(pixel.x(), pixel.y())) ? 1 : 0;
      }
      EXPECT_EQ(wrong, 4) << "at step " << step << "; the majority filter should round the corners, and no more";
    }
  }
};

TEST_P(SegmentationTest, RejectsAShadowButKeepsAnotherHueOfTheSameDarkness) {
  ExpectOnlyTheActor(Paint(kWood), Paint(kWood, {{kActor, {85, 85, 100}}, {kBeside, Lit(kWood, 0.7)}}));
}

TEST_P(SegmentationTest, InMonochromeKeepsDarkAndBrightActorsAndRejectsAShadow) {
  for (const double light : {0.3, 1.4}) {
    ExpectOnlyTheActor(Paint(kGrey), Paint(kGrey, {{kActor, Lit(kGrey, light)}, {kBeside, Lit(kGrey, 0.7)}}));
  }
}

TEST_P(SegmentationTest, FollowsExposureAndNoise) {
  for (const double light : {0.5, 1.5}) {
    ExpectOnlyTheActor(Paint(kWood), Paint(Lit(kWood, light), {{kActor, {20, 40, 160}}}, 6));
  }
}

TEST_P(SegmentationTest, KeysASuitInLightAndShadeButNotOtherColours) {
  for (const double light : {0.35, 1.2}) {
    for (const Rgb other : {Rgb{110, 135, 110}, Rgb{200, 200, 40}, Rgb{0, 0, 0}}) {
      ExpectOnlyTheActor(kGreen, Paint(kWood, {{kActor, Lit(kGreen, light)}, {kBeside, other}}, 2));
    }
  }
}

TEST_P(SegmentationTest, KeysByBrightnessWhenTheSuitOrVideoIsGrey) {
  ExpectOnlyTheActor(Rgb{20, 20, 20}, Paint(kWood, {{kActor, {30, 30, 30}}, {kBeside, {0, 0, 120}}}));
  ExpectOnlyTheActor(Rgb{0, 0, 160}, Paint(kGrey, {{kActor, {22, 22, 22}}, {kBeside, Lit(kGrey, 0.5)}}));
}

TEST_P(SegmentationTest, TheEstimatedBackgroundLacksAnActorWhoLingersAtEitherEndOfALongVideo) {
  const Frame first = Paint(kWood, {{kActor, kGreen}});
  const Frame empty = Paint(kWood);
  const Frame last = Paint(kWood, {{kBeside, {0, 0, 0}}});
  BackgroundEstimator estimator;
  int kept = 0;
  for (int index = 0; index < 3000; ++index)
    kept += estimator.Add((index < 1200 ? first : index < 1800 ? empty : last).view()) ? 1 : 0;
  for (int plane = 0; plane < 3; ++plane) EXPECT_TRUE(estimator.Estimate().plane(plane) == empty.plane(plane));
  EXPECT_LT(kept, 200);
}

INSTANTIATE_TEST_SUITE_P(EveryInstructionSet, SegmentationTest, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST(Lighting, FollowsAChangeAtOnceAndOneTooFaintForAGlanceSoon) {
  Frame stage({320, 180}, {}), frame = stage;
  std::ranges::fill(stage.plane(0), 112);
  Lighting lighting;
  const auto gain_at = [&](double time_s, std::uint8_t level) {
    std::ranges::fill(frame.plane(0), level);
    frame.set_time(VideoTime(FromSeconds(time_s)));
    lighting.Follow(frame.view(), stage.view());
    return lighting.map().overall.gain;
  };
  EXPECT_NEAR(gain_at(0, 112), 1, 0.005);
  EXPECT_NEAR(gain_at(0.01, 122), 1.1, 0.005);
  EXPECT_NEAR(gain_at(0.02, 124), 1.1, 0.005);
  EXPECT_NEAR(gain_at(0.11, 124), 1.12, 0.005);
  EXPECT_NEAR(gain_at(0, 122), 1.1, 0.005) << "the video starts again";
}

TEST(Window, StaysWithinThePictureAndTheBackEndsLimit) {
  const Window whole = WholePicture({7680, 4320});
  EXPECT_EQ(std::tuple(whole.width, whole.height, whole.step), std::tuple(960, 540, 8));
  EXPECT_TRUE(WindowBetween(kSize, {500, 0}, {900, 100}, 2).empty());
}

}  // namespace
}  // namespace driftless
