#include <gmock/gmock.h>

#include "base/error.h"
#include "calibration/lens/lens_calibration.h"
#include "calibration/lens/view_choice.h"
#include "tests/calibration/board_scene.h"
#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

class LensCalibrationTest : public testing::Test {
 protected:
  std::vector<BoardView> Film(const std::vector<Rigid3d>& poses, double noise_px = 0.15) {
    std::vector<BoardView> views(poses.size());
    std::ranges::transform(poses, views.begin(),
                           [&](const Rigid3d& pose) { return TrueView(camera_, board_, pose, noise_px, random_); });
    return views;
  }
  std::vector<Rigid3d> Waved(int count, double tilt_deg = 40) {
    return WavedPoses(camera_, board_, count, random_, tilt_deg);
  }
  LensCalibration Calibrate(std::vector<BoardView> views) const {
    return CalibrateLens(board_, std::move(views), camera_.size);
  }

  // Over the part of the picture that a board can cover.
  double WorstErrorPx(const Camera& found) const {
    double worst = 0;
    for (const double x : {0.06, 0.3, 0.5, 0.94}) {
      for (const double y : {0.1, 0.5, 0.9}) {
        const Eigen::Vector2d pixel(x * camera_.size.width, y * camera_.size.height);
        worst = std::max(worst, (found.Project(camera_.Unproject(pixel)) - pixel).norm());
      }
    }
    return worst;
  }

  Camera camera_ = Webcam();
  Board board_ = SheetBoard();
  std::mt19937 random_{1};
};

TEST_F(LensCalibrationTest, RecoversAWebcamWithAPolynomialAndAsksForNoMore) {
  const LensCalibration result = Calibrate(Film(Waved(24)));
  EXPECT_NEAR(result.lens.camera.fx, camera_.fx, 2);
  EXPECT_LT(WorstErrorPx(result.lens.camera), 3);
  EXPECT_FALSE(result.lens.camera.IsRational());
  EXPECT_NEAR(result.rms_px, 0.15 * std::sqrt(2), 0.03);
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_THAT(result.advice, IsEmpty());
}

TEST_F(LensCalibrationTest, RecoversAWideLensWithTheRationalModel) {
  camera_ = ActionCamera();
  const LensCalibration result = Calibrate(Film(Waved(36), 0.1));
  EXPECT_TRUE(result.lens.camera.IsRational());
  EXPECT_NEAR(result.lens.camera.fx, camera_.fx, 1.5);
  EXPECT_LT(WorstErrorPx(result.lens.camera), 2);
}

TEST_F(LensCalibrationTest, RecoversALongLensAndPixelsThatAreNotSquare) {
  camera_.fx = 2400;
  camera_.fy = 2400 * 1.09;
  const Camera found = Calibrate(Film(Waved(24))).lens.camera;
  EXPECT_NEAR(found.fx / camera_.fx, 1, 0.01);
  EXPECT_NEAR(found.fy / found.fx, 1.09, 0.003);
}

TEST_F(LensCalibrationTest, StatesAnHonestUncertainty) {
  constexpr int kTrials = 40;
  double squared_sigmas = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const LensModel lens = Calibrate(Film(Waved(8 + trial % 8, 25), 0.3)).lens;
    squared_sigmas += std::pow((lens.camera.fx / camera_.fx - 1) / lens.FocalUncertainty(), 2);
  }
  EXPECT_THAT(std::sqrt(squared_sigmas / kTrials), testing::AllOf(testing::Gt(0.5), testing::Lt(1.15)));
}

TEST_F(LensCalibrationTest, DropsStrayCornersAndAWarpedView) {
  std::vector<BoardView> views = Film(Waved(24));
  views[2].corners[5].pixel.x() += 6;
  views[9].corners[0].pixel.y() -= 3;
  for (Corner& corner : views[5].corners) corner.pixel.x() += 4 * std::sin(corner.pixel.y() / 25);
  const LensCalibration result = Calibrate(views);
  EXPECT_EQ(result.dropped_views, 1);
  EXPECT_LE(result.dropped_corners, 24 + 2 + 2);
  EXPECT_LT(result.rms_px, 0.24);
  EXPECT_NEAR(result.lens.camera.fx, camera_.fx, 2);
}

TEST_F(LensCalibrationTest, SeesThroughABowedBoardAndSaysSo) {
  std::vector<BoardView> views;
  for (const Rigid3d& pose : Waved(24)) {
    for (Corner& corner : views.emplace_back(Film({pose}).front()).corners) {
      const Eigen::Vector2d at = corner.on_board_m;
      const double sag_m = 0.005 * std::pow(2 * at.y() / board_.height_m(), 2);
      corner.pixel += camera_.Project(pose * Eigen::Vector3d(at.x(), at.y(), sag_m)) -
                      camera_.Project(pose * Eigen::Vector3d(at.x(), at.y(), 0));
    }
  }
  const LensCalibration result = Calibrate(views);
  EXPECT_NEAR(result.lens.camera.fx, camera_.fx, 2);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("bowed by 5 mm")));
}

TEST_F(LensCalibrationTest, NoticesAZoomDuringTheViews) {
  std::vector<BoardView> views = Film(Waved(24));
  camera_.fx = camera_.fy = 1.1 * camera_.fx;
  std::ranges::copy(Film(Waved(12)), std::back_inserter(views));
  EXPECT_THAT([&] { Calibrate(views); }, IsRefusedWith("focal length changes", "lock the zoom"));
}

TEST_F(LensCalibrationTest, ChoosesSharpViewsAndNoRepeats) {
  const std::vector<Rigid3d> poses = Waved(12);
  std::vector<BoardView> views;
  for (const double blur_px : {1.5, 0.8, 1.1}) {
    for (BoardView& view : Film(poses)) views.emplace_back(std::move(view)).blur_px = blur_px;
  }
  views.emplace_back(Film(Waved(1)).front()).blur_px = 5;
  EXPECT_THAT(ChooseViews(views, camera_.size, 60),
              testing::AllOf(testing::SizeIs(12), testing::Each(testing::Field(&BoardView::blur_px, 0.8))));
}

TEST_F(LensCalibrationTest, NamesWhatWasNeverCovered) {
  std::vector<Rigid3d> poses = Waved(36);
  std::erase_if(poses, [](const Rigid3d& pose) { return pose.translation.x() / pose.translation.z() > 0.3; });
  std::vector<BoardView> views = Film(poses);
  for (BoardView& view : views)
    std::erase_if(view.corners, [](const Corner& corner) { return corner.pixel.x() > 680; });
  const LensCalibration result = Calibrate(views);
  EXPECT_THAT(result.coverage.Gaps(), testing::ElementsAre("top right", "right", "bottom right"));
  EXPECT_THAT(result.advice, Contains(HasSubstr("top right, right, bottom right")));
  EXPECT_TRUE(result.coverage.Covers(300, 270));
  EXPECT_FALSE(result.coverage.Covers(959, 539));
}

TEST_F(LensCalibrationTest, AsksForTheTiltThatIsMissing) {
  std::vector<Rigid3d> poses = Waved(24);
  for (std::size_t index = 0; index < poses.size(); ++index)
    poses[index].rotation = RotationBy({0, index % 2 == 0 ? 0.6 : -0.6, 0});
  EXPECT_THAT(Calibrate(Film(poses)).advice, testing::AllOf(Contains(HasSubstr("tip the board")),
                                                            testing::Not(Contains(HasSubstr("turn the board")))));
}

TEST_F(LensCalibrationTest, RefusesViewsThatCannotTellTheLens) {
  EXPECT_THAT([&] { Calibrate(Film(Waved(3))); }, IsRefusedWith("too few views", "tilted"));
  EXPECT_THAT([&] { Calibrate(Film(std::vector(30, Waved(6).back()))); }, IsRefusedWith("too similar"));
  EXPECT_THAT([&] { Calibrate(Film(Waved(24, 0))); }, IsRefusedWith("too similar", "faces the same way"));
  std::vector<Rigid3d> parallel = Waved(24);
  for (Rigid3d& pose : parallel) pose.rotation = RotationBy({0.5, 0.2, 0});
  EXPECT_THAT([&] { Calibrate(Film(parallel)); }, IsRefusedWith("too similar", "faces the same way"));
  EXPECT_THAT([&] { Calibrate(Film(Waved(24), 3)); }, IsRefusedWith("No one lens"));
}

}  // namespace
}  // namespace driftless
