// A camera that turns in a room whose walls are drawn all around it.

#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "tests/tracking/panelled_wall.h"
#include "tests/tracking/stage.h"
#include "tracking/perception/following/camera_follower.h"
#include "tracking/self_calibration/room_fit.h"

namespace driftless {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

class CameraFollowerTest : public testing::Test {
 protected:
  static constexpr double kPixelsPerRad = 500;

  // Panels of many greys, on a cylinder.
  static cv::Mat Walls(int seed) {
    return PanelledWall({3142, 900}, {.count = 1500, .contrast = 40, .blur_px = 1}, seed);
  }

  // With somebody in the middle. `turn` is the moved camera's from the first one's, and the rows are read in turn.
  void Show(const Quaterniond& turn, double gain = 1, const Vector3d& turn_in_readout = Vector3d::Zero()) {
    cv::Mat_<cv::Vec2f> sources(camera_.size.height, camera_.size.width);
    for (int y = 0; y < sources.rows; ++y) {
      const Eigen::Matrix3f back = (RotationBy((y - camera_.cy) / sources.rows * turn_in_readout) * turn)
                                       .conjugate()
                                       .toRotationMatrix()
                                       .cast<float>();
      for (int x = 0; x < sources.cols; ++x) {
        const Eigen::Vector3f ray =
            back * Eigen::Vector3d((x - camera_.cx) / camera_.fx, (y - camera_.cy) / camera_.fy, 1).cast<float>();
        sources(y, x) =
            cv::Vec2d(std::atan2(ray.x(), ray.z()), ray.y() / std::hypot(ray.x(), ray.z())) * kPixelsPerRad +
            cv::Vec2d(1571, 450);
      }
    }
    cv::Mat picture;
    cv::remap(walls_, picture, sources, {}, cv::INTER_LINEAR, cv::BORDER_WRAP);
    picture({280, 60, 80, 260}) = 35;
    picture *= gain;
    Frame frame(camera_.size, {});
    frame.plane(0).assign(picture.datastart, picture.dataend);
    frame.set_time(time_ += std::chrono::milliseconds(40));
    follower_.Follow(frame.view(), followed_);
  }
  void Hold(const Quaterniond& turn, int frames, double gain = 1) {
    for (int frame = 0; frame < frames; ++frame) Show(turn, gain);
  }
  double MissDeg(const Quaterniond& turn) const {
    return ToDegrees(followed_.move.moved_from_calibrated.rotation.angularDistance(turn));
  }

  const Camera camera_{{640, 360}, 500, 500, 319.5, 179.5, {}, WideCamera().camera_from_stage};
  cv::Mat walls_ = Walls(1);
  CameraFollower follower_{camera_};
  Followed followed_;
  VideoTime time_;
  const Quaterniond ahead_ = Quaterniond::Identity();
};

TEST_F(CameraFollowerTest, AKnockIsMeasuredThoughTheExposureChanges) {
  Hold(ahead_, 5);
  for (const double angle_deg : {0.3, 3.0, 9.0}) {
    const Quaterniond turn = TurnDegrees(angle_deg, Vector3d(1, 2, 1).normalized());
    Hold(turn, 15, 0.7);
    EXPECT_LT(MissDeg(turn), 0.05) << angle_deg;
    EXPECT_FALSE(followed_.is_moving);
  }
}

TEST_F(CameraFollowerTest, DarknessIsNoMoveButAnotherViewIsALoss) {
  for (const double gain : {0.0, 1.0, 0.0, 1.0}) Hold(ahead_, 25, gain);
  EXPECT_EQ(followed_.move.time, CameraMove().time);
  const VideoTime last_good = time_;
  const cv::Mat own = std::exchange(walls_, Walls(2));
  Hold(ahead_, 25);
  EXPECT_TRUE(followed_.move.is_lost);
  EXPECT_NEAR(ToSeconds(followed_.move.time - last_good), 0, 0.05);
  walls_ = own;
  Hold(ahead_, 25);
  EXPECT_FALSE(followed_.move.is_lost);
}

TEST_F(CameraFollowerTest, AViewThatReturnsFromAWidePanWithARollingShutterHasNotDrifted) {
  constexpr int kSteps = 120;
  const auto pan_rad = [](double step) { return ToRadians(60) * (1 - std::cos(2 * std::numbers::pi * step / kSteps)); };
  for (int step = 0; step <= kSteps; ++step) {
    const Quaterniond turn = RotationBy(pan_rad(step) * Vector3d::UnitY());
    Show(turn, 1, (pan_rad(step + 0.3) - pan_rad(step - 0.3)) * Vector3d::UnitY());
    EXPECT_LT(MissDeg(turn), 1) << step;
  }
  EXPECT_LT(MissDeg(ahead_), 0.05);
}

TEST_F(CameraFollowerTest, TheFirstViewMendsTheDriftOfAFullTurn) {
  Camera guess = camera_;
  guess.fx = guess.fy = 1.02 * camera_.fx;  // So the way round seems 7 degrees short.
  follower_ = CameraFollower(guess);
  for (int step = 0; step <= 150; ++step) Show(TurnDegrees(std::min(2.5 * step, 360.0), Vector3d::UnitY()));
  EXPECT_LT(MissDeg(ahead_), 0.1);
}

TEST_F(CameraFollowerTest, APanGoesOnAfterFramesThatShowNothingOfTheRoom) {
  const cv::Mat own = walls_;
  for (int step = 0; step < 60; ++step) {
    walls_ = step == 20 || step == 21 ? Walls(step) : own;
    if (step > 21) cv::GaussianBlur(own, walls_ = cv::Mat(), {}, 4);  // Too soft for the old landmarks.
    Show(TurnDegrees(0.5 * step, Vector3d::UnitY()));
  }
  EXPECT_FALSE(followed_.move.is_lost);
  EXPECT_LT(MissDeg(TurnDegrees(29.5, Vector3d::UnitY())), 1.5);
}

TEST_F(CameraFollowerTest, APanShowsTheFocalLength) {
  Camera guess = camera_;
  guess.fx = guess.fy = 600;
  follower_ = CameraFollower(guess);
  std::vector<Glimpse> glimpses;
  for (int step = 0; step < 60; ++step) {
    Show(TurnDegrees(0.5 * step, Vector3d::UnitY()));
    if (step % 4 == 0) glimpses.push_back({time_, {}, followed_.move, followed_.sights});
  }
  EXPECT_NEAR(FitRoom(glimpses, {guess, 0.3}, false).lens.fx, camera_.fx, 10);
}

}  // namespace
}  // namespace driftless
