#include <gmock/gmock.h>

#include "base/error.h"
#include "calibration/stage/stage_calibration.h"
#include "tests/calibration/board_scene.h"
#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

// Written out, so that the stage's axes are tested too.
Rigid3d StageFromPrint(const Eigen::Vector3d& bottom, double height_m) {
  Eigen::Matrix3d axes;
  axes << Eigen::Vector3d::UnitX(), bottom, Eigen::Vector3d::UnitX().cross(bottom);
  return {Eigen::Quaterniond(axes), {0, height_m, 0}};
}

class StageTest : public testing::Test {
 protected:
  void HangSheet(const Eigen::Vector3d& camera_position) {
    board_ = SheetBoard();
    options_.placement = {true, 1.4};
    stage_from_print_ = StageFromPrint(-Eigen::Vector3d::UnitY(), 1.4);
    camera_ = Aimed(camera_, camera_position, {0, 0.8, 0});
  }
  std::vector<BoardView> Film(int frames, double noise_px = 0.1) {
    std::vector<BoardView> views(frames);
    for (BoardView& view : views)
      view = TrueView(camera_, board_, camera_.camera_from_stage * stage_from_print_, noise_px, random_);
    return views;
  }
  StageCalibration Calibrate(const std::vector<BoardView>& views) const {
    return CalibrateStage(board_, views, camera_.size, lens_, options_);
  }
  double MissM(const StageCalibration& result) const {
    return (result.lens.camera.PositionOnStage() - camera_.PositionOnStage()).norm();
  }

  Camera camera_ = Aimed(*Webcam().ScaledTo({1920, 1080}), {2, 2.2, 4.5}, {0, 0.9, 0});
  LensModel lens_{Webcam()};  // At half the resolution.
  Board board_;
  Rigid3d stage_from_print_ = StageFromPrint(Eigen::Vector3d::UnitZ(), 0);
  StageOptions options_;
  std::mt19937 random_{1};
};

TEST_F(StageTest, PlacesTheCameraFromAThickBoardOnTheFloor) {
  stage_from_print_.translation.y() = options_.placement.height_m = 0.05;
  const StageCalibration result = Calibrate(Film(10));
  EXPECT_LT(MissM(result), 0.005);
  EXPECT_LT(
      ToDegrees(result.lens.camera.camera_from_stage.rotation.angularDistance(camera_.camera_from_stage.rotation)),
      0.05);
  EXPECT_NEAR(result.lens.camera.fx, camera_.fx, 1e-9);
  EXPECT_NEAR(result.distance_m, std::hypot(2, 2.15, 4.5), 0.005);
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_F(StageTest, AveragesTheFramesInWhichTheBoardRests) {
  std::vector<BoardView> views = Film(25, 0.3);
  EXPECT_LT(Calibrate(views).rms_px, 0.4 * Calibrate({views.front()}).rms_px);
  for (int frame = 0; frame < 30; ++frame) {
    stage_from_print_.translation.y() += 0.02;
    views.push_back(Film(1).front());
  }
  views[3].corners[7].pixel.x() += 5;
  const StageCalibration result = Calibrate(views);
  EXPECT_EQ(result.frames, 25);
  EXPECT_LT(MissM(result), 0.01);

  std::ranges::copy(Film(20), std::back_inserter(views));
  EXPECT_THAT([&] { Calibrate(views); }, IsRefusedWith("moves", "stabilisation"));
}

TEST_F(StageTest, RefusesAFilmThatEndsAfterTheCameraWasNudged) {
  std::vector<BoardView> views = Film(25);
  camera_ = Aimed(camera_, camera_.PositionOnStage(), {0.1, 0.9, 0});
  std::ranges::copy(Film(6), std::back_inserter(views));
  EXPECT_THAT([&] { Calibrate(views); }, IsRefusedWith("comes to rest again"));
  std::ranges::reverse(views);
  EXPECT_EQ(Calibrate(views).frames, 25);
}

TEST_F(StageTest, DoubtsSizesThatLookMistyped) {
  options_.camera_height_m = 2.2 * 0.975;
  EXPECT_THAT(Calibrate(Film(10)).warnings, Contains(HasSubstr("squares of 0.19")));
  options_ = {.placement = {false, 1.8}};
  EXPECT_THAT(Calibrate(Film(10)).warnings, Contains(HasSubstr("it is in metres")));
  HangSheet({1.2, 2, 2.6});
  options_.is_square_size_given = false;
  EXPECT_THAT(Calibrate(Film(10)).warnings, Contains(HasSubstr("give --square-size")));
}

TEST_F(StageTest, PlacesTheCameraFromASheetOnTheWall) {
  HangSheet({1.2, 2, 2.6});
  const StageCalibration result = Calibrate(Film(20));
  EXPECT_LT(MissM(result), 0.02);
  EXPECT_FALSE(result.error.At({0, 0, -0.5})) << "behind the wall";
}

TEST_F(StageTest, KnowsWhichWayIsUpWhenTheFitCannotTell) {
  board_ = SheetBoard();
  camera_ = Aimed(camera_, {3, 4, 5}, {0, 0.9, 0});
  int placed = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const StagePose pose = FindStagePose(board_, Film(1, 0.4).front(), camera_, {}, std::nullopt);
    placed += (pose.camera.PositionOnStage() - camera_.PositionOnStage()).norm() < 1;
  }
  EXPECT_EQ(placed, 20);
}

TEST_F(StageTest, RefusesAnAmbiguousWallUntilTheCameraIsMeasured) {
  HangSheet({0, 2.4, 6});
  const std::vector<BoardView> views = Film(1, 0.15);
  EXPECT_THAT([&] { Calibrate(views); }, IsRefusedWith("too small", "--camera-height"));
  options_.camera_height_m = 2.4;
  EXPECT_NEAR(Calibrate(views).lens.camera.PositionOnStage().y(), 2.4, 0.02);
}

TEST_F(StageTest, ExpectsTheErrorsThatTrulyArise) {
  const Eigen::Vector3d point(-2, 0, -2);
  const Eigen::Vector2d pixel = camera_.Project(camera_.camera_from_stage * point);
  std::normal_distribution<double> normal;
  double actual = 0, expected = 0;
  for (int trial = 0; trial < 60; ++trial) {
    lens_.camera = Webcam();
    lens_.camera.fx = lens_.camera.fy = Webcam().fx * (1 + 0.005 * normal(random_));
    lens_.camera.cx += 0.005 * Webcam().fx * normal(random_);
    lens_.camera.cy += 0.005 * Webcam().fx * normal(random_);
    stage_from_print_ = Rigid3d{RotationBy({0.001 * normal(random_) / 1.4, 0, 0.001 * normal(random_)})} *
                        StageFromPrint(Eigen::Vector3d::UnitZ(), 0);
    const StageCalibration result = Calibrate(Film(1, 0.3));
    actual += (*FloorAt(result.lens.camera, pixel) - point).squaredNorm();
    expected += std::pow(*result.error.At(point), 2);
  }
  EXPECT_THAT(std::sqrt(actual / expected), testing::AllOf(testing::Gt(0.7), testing::Lt(1.25)));
}

TEST_F(StageTest, AHigherCameraSeesDepthBetter) {
  const auto per_pixel_at_6_m = [&](double height_m) {
    camera_ = Aimed(camera_, {0, height_m, 5}, {0, 0.9, 0});
    const std::vector<FloorBand> bands = Calibrate(Film(1)).bands;
    return std::ranges::find(bands, 6, &FloorBand::distance_m)->per_pixel_m;
  };
  for (const double height_m : {1.0, 2.5})
    EXPECT_NEAR(per_pixel_at_6_m(height_m), (36 + height_m * height_m) / (camera_.fx * height_m), 1e-3);
}

TEST_F(StageTest, NoticesAnotherLens) {
  lens_.camera.fx = lens_.camera.fy = 1.15 * Webcam().fx;
  EXPECT_THAT([&] { Calibrate(Film(10)); }, IsRefusedWith("focal length of 14", "zoom"));
  lens_.camera.fx = lens_.camera.fy = 1.05 * Webcam().fx;
  EXPECT_THAT(Calibrate(Film(10)).warnings, Contains(HasSubstr("focal length of 14")));
}

TEST_F(StageTest, NoticesAPrintOfAnotherSize) {
  const std::vector<BoardView> views = Film(1);
  options_.camera_height_m = 2.21;
  EXPECT_LT(MissM(Calibrate(views)), 0.02);
  options_.camera_height_m = 2.2 * 0.94;  // As "fit to page" shrinks a print.
  EXPECT_THAT([&] { Calibrate(views); }, IsRefusedWith("2.20 m high", "--square-size"));
}

TEST_F(StageTest, NoticesABoardThatIsNotWhereItIsSaidToBe) {
  HangSheet({0.8, 2, 2.6});
  options_.placement = {};
  EXPECT_THAT(Calibrate(Film(20)).warnings, Contains(HasSubstr("give --wall-height")));

  options_.placement = {true, 0.5};
  stage_from_print_.rotation = RotationBy({0, 0, std::numbers::pi}) * stage_from_print_.rotation;
  EXPECT_THAT([&] { Calibrate(Film(20)); }, IsRefusedWith("under the floor", "top up"));
  options_.placement = {true, 1.4};
  EXPECT_THAT(Calibrate(Film(20)).warnings, Contains(HasSubstr("top up")));
}

TEST_F(StageTest, FlipsALensThatWasMeasuredOnMirrorImages) {
  camera_.distortion[3] = 0.002;
  std::vector<BoardView> views = Film(10);
  for (BoardView& view : views) view.appearance.mirrored = true;
  lens_ = {camera_, std::nullopt, false};
  lens_.camera.cx = 1919 - camera_.cx;
  lens_.camera.distortion[3] = -0.002;
  const Camera found = Calibrate(views).lens.camera;
  EXPECT_THAT(std::tie(found.mirrored, found.cx, found.distortion),
              testing::FieldsAre(true, camera_.cx, camera_.distortion));

  lens_ = {camera_};
  EXPECT_EQ(Calibrate(views).lens.camera.cx, camera_.cx);
  EXPECT_THAT(Calibrate(views).warnings, Contains(HasSubstr("mirrored, unlike the lens")));
}

}  // namespace
}  // namespace driftless
