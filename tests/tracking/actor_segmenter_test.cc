// How the network's mask, the stage and the colours combine. The network's part is drawn here, with known flaws.

#include "tracking/perception/actor_segmenter.h"

#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"
#include "tests/tracking/stage.h"

namespace driftless {
namespace {

class ActorSegmenterTest : public testing::Test {
 protected:
  using Paints = std::vector<std::pair<cv::Rect, Rgb>>;

  Frame Painted(Paints paints) const {
    Frame frame(camera_.size, {});
    paints.insert(paints.begin(), {{0, 0, 640, 360}, kWall});
    for (int plane = 0; plane < 3; ++plane) {
      const int by = plane == 0 ? 1 : 2;
      for (const auto& [box, color] : paints)
        AsMat(frame.view().planes[plane])({box.tl() / by, box.size() / by}) = ToYuv(color, {})[plane];
    }
    return frame;
  }

  // The crop is the picture's first 256 pixels each way.
  static Person Masked(const cv::Rect& box) {
    const Crop crop{{127.5, 127.5}, {0, -128}};
    Person person{{}, {crop, std::vector<std::uint8_t>(PersonMask::kSide * PersonMask::kSide)}, crop};
    cv::Mat(PersonMask::kSide, PersonMask::kSide, CV_8U, person.mask.levels.data())(box) = 255;
    return person;
  }

  void Show(const Paints& paints) {
    frame_ = Painted(paints);
    perception_->SetFrame(frame_.view(), 1);
  }
  Shot Teach(const cv::Rect& mask) { return segmenter_.Learn(*perception_, Masked(mask), kWindow, grids_, {}); }
  Shot Untaught() const { return segmenter_.ShotOf(*perception_, kWindow); }

  static int Wrong(const Shot& shot, const cv::Rect& actor) {
    Mask mask = Segmented(shot);
    cv::Mat wrong(kWindow.height, kWindow.width, CV_8U, mask.cells.data());
    wrong(actor) = wrong(actor) == 0;
    return cv::countNonZero(wrong);
  }

  static constexpr Rgb kWall{140, 140, 140}, kRed{170, 40, 40}, kShade{50, 50, 50}, kScreen{40, 90, 220};
  static constexpr Window kWindow{0, 0, 256, 256};
  static constexpr int kCorners = 4;  // Which the majority rounds.
  inline static const cv::Rect kBody{100, 40, 50, 170}, kShirt{100, 70, 50, 60}, kAtTheSide{150, 100, 70, 110};
  const Camera camera_ = WideCamera().ScaledTo({640, 360}).value();
  const GridMaker grids_{camera_};
  std::optional<Perception> perception_ = PerceptionOf(camera_, Painted({}));
  Frame frame_ = Painted({});
  ActorSegmenter segmenter_{std::nullopt};
};

TEST_F(ActorSegmenterTest, ABackgroundKeepsItsSharpEdgeWhereTheNetworksIsOff) {
  Show({{kBody, kRed}});
  EXPECT_LE(Wrong(Teach(kBody + cv::Point(1, -1)), kBody), kCorners);
  EXPECT_LT(segmenter_.error(), 0.01);
  // Further inside its mask the network is sure, and would fill a hole.
  const cv::Rect off = kBody + cv::Point(2, -2);
  EXPECT_LT(Wrong(Teach(off), kBody), 0.3 * 2 * (kBody.area() - (off & kBody).area()));
}

TEST_F(ActorSegmenterTest, TheNetworkFillsInClothesThatMatchTheWallAndKnowsThatItIsNeeded) {
  Show({{kBody, kRed}, {kShirt, kWall}});
  EXPECT_GE(Wrong(Untaught(), kBody), kShirt.area());
  EXPECT_LT(Wrong(Teach(kBody), kBody), 0.1 * kShirt.area());
  EXPECT_GT(segmenter_.error(), 0.25);
}

TEST_F(ActorSegmenterTest, OneLessonRidsLaterFramesOfADeepShadowOrAScreen) {
  for (const Rgb nuisance : {kShade, kScreen}) {
    Show({{kAtTheSide, nuisance}, {kBody, kRed}});
    EXPECT_GE(Wrong(Untaught(), kBody), 0.9 * kAtTheSide.area());
    EXPECT_LE(Wrong(Teach(kBody), kBody), kCorners);
    const cv::Rect moved = kBody + cv::Point(20, 0);
    Show({{kAtTheSide + cv::Point(-90, 10), nuisance}, {moved, kRed}});
    EXPECT_LE(Wrong(Untaught(), moved), kCorners);
  }
}

TEST_F(ActorSegmenterTest, ColoursAloneServeWhereTheStageHasNeverBeenSeen) {
  perception_ = PerceptionOf(camera_, std::nullopt);
  Show({{kBody, kRed}});
  EXPECT_EQ(Wrong(Untaught(), kBody), kBody.area());
  Teach(kBody);
  EXPECT_LE(Wrong(Untaught(), kBody), kCorners);
}

TEST_F(ActorSegmenterTest, AKeyColourTellsWhoItsWearerIs) {
  Show({{kBody, kRed}, {kAtTheSide, kScreen}});
  const ActorSegmenter keyed(kScreen);
  EXPECT_TRUE(keyed.CouldBe(*perception_, Masked(kAtTheSide)));
  EXPECT_FALSE(keyed.CouldBe(*perception_, Masked(kBody)));
}

}  // namespace
}  // namespace driftless
