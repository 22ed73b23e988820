#include <gmock/gmock.h>

#include <opencv2/imgproc.hpp>

#include "base/error.h"
#include "calibration/board/aruco.h"
#include "calibration/detection/board_finder.h"
#include "calibration/opencv_views.h"
#include "calibration/stage/board_placement.h"
#include "tests/calibration/board_scene.h"
#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

Rigid3d Slanted() { return {RotationBy({0.4, -0.3, 1.3}), {0.02, -0.01, 0.55}}; }

std::optional<BoardView> Find(const Board& board, const cv::Mat& picture) {
  return BoardFinder(board).Find(AsPlane(picture));
}

double WorstErrorPx(const BoardView& view, const Camera& camera, const Board& board, const Rigid3d& pose) {
  std::mt19937 random;
  const BoardView truth = TrueView(camera, board, pose, 0, random);
  double worst = 0;
  for (const Corner& corner : view.corners) {
    const auto same = std::ranges::find(truth.corners, corner.id, &Corner::id);
    if (same == truth.corners.end() || !same->on_board_m.isApprox(corner.on_board_m)) return 1e9;
    worst = std::max(worst, (same->pixel - corner.pixel).norm());
  }
  return worst;
}

TEST(BoardTest, NumbersItsMarkersBothWays) {
  for (const Board& board : {Board{5, 7}, Board{4, 5}, Board{.columns = 4, .rows = 6, .starts_with_marker = true},
                             Board{.columns = 5, .rows = 4, .starts_with_marker = true}}) {
    for (int id = 0; id < board.marker_count(); ++id) {
      EXPECT_EQ(board.MarkerIn(board.SquareOfMarker(id)), id);
      EXPECT_LT(board.SquareOfMarker(id).row, board.rows);
    }
  }
}

TEST(BoardTest, RefusesWhatCannotBePrinted) {
  EXPECT_THAT([] { CheckBoard({2, 7}); }, IsRefusedWith("--squares 2x7"));
  EXPECT_THAT([] { CheckBoard({3, 3}); }, IsRefusedWith("too few corners"));
  EXPECT_THAT([] { CheckBoard({.square_m = 200}); }, IsRefusedWith("--square-size", "metres"));
  EXPECT_THAT([] { CheckBoard({.square_m = std::nan("")}); }, IsRefusedWith("--square-size"));
  EXPECT_THAT([] { CheckBoard({.marker_m = 0.2}); }, IsRefusedWith("--marker-size"));
  EXPECT_THAT([] { CheckBoard({11, 11}); }, IsRefusedWith("needs 60 markers"));
  EXPECT_THAT([] { CheckBoard({.dictionary = "4x4"}); }, IsRefusedWith("'4x4' is unknown"));
  EXPECT_EQ(MarkerDictionary("6x6_250").name(), "DICT_6X6_250");
}

TEST(BoardFinderTest, FindsEveryKindOfPrintToATenthOfAPixel) {
  for (const auto& [columns, rows, is_old] : {std::tuple(5, 7, false), {5, 6, false}, {5, 6, true}, {4, 6, true}}) {
    for (const int kind : {0, 1, 2, 3}) {
      SCOPED_TRACE(testing::Message() << columns << 'x' << rows << " old " << is_old << " kind " << kind);
      Board given = SheetBoard();
      std::tie(given.columns, given.rows) = std::pair(columns, rows);
      Board printed = given;
      printed.starts_with_marker = is_old;
      Camera camera = Webcam();
      camera.mirrored = kind >= 2;
      const bool inverted = kind % 2 == 1;
      const auto view = Find(given, Photograph(camera, printed, Slanted(), {.inverted = inverted}));
      ASSERT_TRUE(view);
      EXPECT_EQ(std::ssize(view->corners), given.corner_count());
      EXPECT_LT(WorstErrorPx(*view, camera, given, Slanted()), 0.1);
      EXPECT_THAT(view->appearance, testing::FieldsAre(inverted, camera.mirrored, is_old));
    }
  }
}

TEST(BoardFinderTest, IsNotMovedByBlurGammaOrSpreadInk) {
  cv::Mat picture = Photograph(Webcam(), SheetBoard(), Slanted(), {.blur_px = 1.8});
  cv::erode(picture, picture, cv::Mat());
  picture = picture.mul(picture, 1.0 / 255);
  const auto view = Find(SheetBoard(), picture);
  ASSERT_TRUE(view);
  EXPECT_LT(WorstErrorPx(*view, Webcam(), SheetBoard(), Slanted()), 0.15);
  EXPECT_GT(view->blur_px, 1.3 * Find(SheetBoard(), Photograph(Webcam(), SheetBoard(), Slanted()))->blur_px);
}

TEST(BoardFinderTest, LeavesOutHiddenCorners) {
  cv::Mat picture = Photograph(Webcam(), SheetBoard(), Slanted());
  cv::circle(picture, {560, 280}, 55, 150, cv::FILLED);
  const auto view = Find(SheetBoard(), picture);
  ASSERT_TRUE(view);
  EXPECT_THAT(view->corners.size(), testing::AllOf(testing::Ge(14), testing::Le(21)));
  EXPECT_LT(WorstErrorPx(*view, Webcam(), SheetBoard(), Slanted()), 0.3);
}

TEST(BoardFinderTest, FindsTheUsualBoardOnTheFloorAtSixMetresIn720p) {
  const Camera camera = Aimed(*Webcam().ScaledTo({1280, 720}), {2, 2.2, 5.7}, {0, 0.9, 0});
  const Rigid3d pose = camera.camera_from_stage * BoardPlacement().stage_from_board();
  const auto view = Find({}, Photograph(camera, {}, pose));
  ASSERT_TRUE(view);
  EXPECT_EQ(view->corners.size(), 24);
  EXPECT_LT(WorstErrorPx(*view, camera, {}, pose), 0.2);
}

TEST(BoardFinderTest, TakesNoOtherBoardForTheGivenOneAndNamesIt) {
  const Board given = SheetBoard();
  std::vector<Board> others(5, given);
  std::swap(others[0].columns, others[0].rows);
  others[1].dictionary = "DICT_6X6_50";
  others[2].rows = 9;
  others[3].columns = 6;
  others[4].rows = 6;
  others[4].starts_with_marker = true;
  for (const Board& other : others) {
    SCOPED_TRACE(other.Flags());
    const cv::Mat picture = Photograph(Webcam(), other, Slanted(), {.inverted = other.rows == 9});
    EXPECT_FALSE(Find(given, picture));
    const std::optional<Board> named = IdentifyBoard(AsPlane(picture), given);
    ASSERT_TRUE(named);
    EXPECT_EQ(std::tie(named->columns, named->rows, named->dictionary),
              std::tie(other.columns, other.rows, other.dictionary));
  }
}

TEST(BoardFinderTest, TellsABoardFromItsReflectionAndNoticesATwin) {
  const auto half = [](const Camera& camera, double distance_m) {
    return Photograph(camera, SheetBoard(), {RotationBy({0.3, 0.2, 0}), {0, 0, distance_m}}).colRange(240, 720);
  };
  Camera flipping = Webcam();
  flipping.mirrored = true;
  cv::Mat picture;
  cv::hconcat(half(flipping, 0.6), half(Webcam(), 0.8), picture);
  const auto nearer = BoardFinder(SheetBoard(), true).Find(AsPlane(picture));
  ASSERT_TRUE(nearer);
  EXPECT_TRUE(nearer->appearance.mirrored);
  EXPECT_FALSE(nearer->has_twin);
  cv::hconcat(half(Webcam(), 0.6), half(Webcam(), 0.8), picture);
  EXPECT_TRUE(Find(SheetBoard(), picture)->has_twin);
}

TEST(BoardFinderTest, FindsNothingInNoiseOrATinyPicture) {
  for (const int side : {1, 2, 9, 200}) {
    cv::Mat picture(side, side, CV_8U);
    cv::RNG(side).fill(picture, cv::RNG::UNIFORM, 0, 256);
    EXPECT_FALSE(Find({}, picture));
    EXPECT_FALSE(IdentifyBoard(AsPlane(picture), {}));
  }
}

}  // namespace
}  // namespace driftless
