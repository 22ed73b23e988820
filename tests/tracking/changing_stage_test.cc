// Uneven light, and things that come and go.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "tests/tracking/panelled_wall.h"
#include "tests/tracking/stage.h"
#include "tracking/perception/following/camera_follower.h"
#include "tracking/perception/segmentation/learnt_stage.h"

namespace driftless {
namespace {

const cv::Rect kPerformer(96, 100, 48, 160);
const cv::Rect kChair(400, 180, 80, 100);
const cv::Rect kElsewhere(240, 120, 48, 160);
constexpr double kFrameTimeS = 0.1;

class ChangingStageTest : public testing::Test {
 protected:
  // A room with panels of many greys.
  cv::Mat Room(int seed) const {
    return PanelledWall({camera_.size.width, camera_.size.height}, {.count = 150, .contrast = 30, .blur_px = 0.8},
                        seed);
  }

  cv::Mat With(const std::vector<cv::Rect>& dark_things) const {
    cv::Mat picture = room_.clone();
    for (const cv::Rect& thing : dark_things) picture(thing) = 35;
    return picture;
  }

  static cv::Mat Lit(const cv::Mat& picture, double (*gain)(double x, double y)) {
    cv::Mat_<std::uint8_t> lit = picture.clone();
    for (auto at = lit.begin(); at != lit.end(); ++at)
      *at = cv::saturate_cast<std::uint8_t>(16 + (*at - 16) *
                                                     gain(1.0 * at.pos().x / lit.cols, 1.0 * at.pos().y / lit.rows));
    return lit;
  }

  Frame AsFrame(const cv::Mat& picture) const {
    Frame frame(camera_.size, {});
    frame.plane(0).assign(picture.datastart, picture.dataend);
    return frame;
  }

  // The network sees `people` in each frame.
  void Show(const cv::Mat& picture, double seconds, const std::vector<cv::Rect>& people = {}) {
    frame_ = AsFrame(picture);
    for (long count = std::lround(seconds / kFrameTimeS); count > 0; --count) {
      frame_.set_time(time_);
      time_ += FromSeconds(kFrameTimeS);
      follower_->Follow(frame_.view(), followed_);
      stage_->SetFrame(frame_.view());
      if (!stage_->WantsLesson()) continue;
      Mask taken;
      taken.Resize(stage_->window());
      const int step = taken.window.step;
      for (const cv::Rect& box : people)
        cv::Mat(taken.window.height, taken.window.width, CV_8U,
                taken.cells.data())({box.tl() / step, box.br() / step}) = 1;
      stage_->Learn(taken, !people.empty());
    }
  }

  void Start(const cv::Mat& background, bool is_given = true) {
    stage_.emplace(AsFrame(background), is_given);
    follower_.emplace(camera_, AsFrame(background));
    time_ = {};
  }

  // Whether the mask is these things, give or take a pixel along a quarter of one's outline.
  bool Sees(const std::vector<cv::Rect>& things) const {
    Mask mask = Segmented(stage_->ShotOf(WholePicture(camera_.size)));
    cv::Mat wrong(room_.size(), CV_8U, mask.cells.data());
    for (const cv::Rect& thing : things) wrong(thing) = wrong(thing) == 0;
    return cv::countNonZero(wrong) < 100;
  }

  const Camera camera_ = *WideCamera().ScaledTo({640, 360});
  const cv::Mat room_ = Room(1);
  Frame frame_{camera_.size, {}};
  Followed followed_;
  VideoTime time_;
  std::optional<CameraFollower> follower_;
  std::optional<LearntStage> stage_;
};

TEST_F(ChangingStageTest, UnevenLightIsNeitherAnActorNorAKnock) {
  Start(room_);
  using Gain = double (*)(double, double);
  const Gain lamp = [](double x, double y) { return 1 + 0.6 * std::exp(-6 * (x * x + (y - 0.5) * (y - 0.5))); };
  const Gain cloud = [](double x, double) { return 0.45 + 0.55 * x; };
  const Gain flicker = [](double, double y) { return 1 + 0.2 * std::sin(15 * y); };
  for (const Gain gain : {lamp, cloud, flicker}) {
    Show(Lit(With({kPerformer}), gain), kFrameTimeS);
    EXPECT_TRUE(Sees({kPerformer}));
  }
  EXPECT_EQ(followed_.move.time, CameraMove().time);
}

TEST_F(ChangingStageTest, AnActorCloseToTheCameraIsNotAChangeOfLight) {
  Start(room_);
  const cv::Rect close(200, 0, 230, 360);
  Show(With({close}), 2);
  EXPECT_TRUE(Sees({close}));
  EXPECT_EQ(followed_.move.time, CameraMove().time);
}

TEST_F(ChangingStageTest, AGhostGoesAndDoesNotHideTheActorLater) {
  Start(With({kChair}));
  Show(With({kPerformer}), 1, {kPerformer});
  EXPECT_TRUE(Sees({kPerformer}));
  const cv::Rect in_front(420, 140, 48, 160);
  Show(With({in_front}), kFrameTimeS, {in_front});
  EXPECT_TRUE(Sees({in_front}));
}

TEST_F(ChangingStageTest, WithNoPictureTheStageIsLearntWhereverTheActorHasLeft) {
  Start(With({kPerformer}), false);
  Show(With({kPerformer}), 1, {kPerformer});
  Show(With({kElsewhere}), 0.3, {kElsewhere});
  EXPECT_TRUE(Sees({kElsewhere}));
  time_ = {};
  Show(With({kPerformer}), kFrameTimeS, {kPerformer});
  EXPECT_TRUE(Sees({kPerformer})) << "when the video starts again";
}

TEST_F(ChangingStageTest, WithNoPictureAFirstFrameOfSomethingElseIsDropped) {
  const cv::Mat black(room_.size(), CV_8U, cv::Scalar(16));
  const cv::Mat fading_in = Lit(room_, [](double, double) { return 0.03; });
  cv::Mat striped_shirt = room_.clone();
  for (int x = 0; x < 600; x += 40) striped_shirt.colRange(x, x + 40) = x % 80 == 0 ? 60 : 200;
  for (const cv::Mat& first : {black, fading_in, striped_shirt}) {
    Start(first, false);
    Show(first, 0.5);
    Show(With({kPerformer}), 1, {kPerformer});
    Show(With({kElsewhere}), 0.3, {kElsewhere});
    EXPECT_TRUE(Sees({kElsewhere}));
  }
}

TEST_F(ChangingStageTest, AChairInANewPlaceJoinsTheStageButAStillActorNever) {
  Start(room_);
  Show(With({kPerformer, kChair}), 20);
  EXPECT_TRUE(Sees({kPerformer, kChair})) << "while nobody is seen, either may be the actor";
  Show(With({kPerformer, kChair}), 20, {kPerformer});
  EXPECT_TRUE(Sees({kPerformer}));
}

TEST_F(ChangingStageTest, ACoveredLensLeavesTheStageAsItWas) {
  Start(room_);
  Show(With({{{}, room_.size()}}), 3);
  Show(With({kPerformer}), kFrameTimeS, {kPerformer});
  EXPECT_TRUE(Sees({kPerformer}));
}

}  // namespace
}  // namespace driftless
