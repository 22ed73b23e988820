#include "calibration/stage/stage_calibration.h"

#include <fmt/core.h>

#include <cmath>

#include "calibration/stage/resting_view.h"
#include "motion/error.h"

namespace driftless {
namespace {

constexpr double kDoubtfulFocal = 0.02;
constexpr double kWrongFocal = 0.08;
constexpr double kLowCameraM = 0.8;
constexpr double kHighCameraM = 4.5;
constexpr double kFarCameraM = 12;
constexpr double kSteepDeg = 60;
constexpr double kPoorTiltDeg = 0.7;
constexpr double kUselessTiltDeg = 2;
constexpr double kPoorErrorM = 0.1;
constexpr double kTypicalDistanceM = 4;

using Warnings = std::vector<std::string>;

// A slanted board shows the focal length by itself, which exposes a zoom, a crop or another camera's file.
void CheckFocalLength(const StagePose& pose, const LensModel& lens, Warnings& warnings) {
  FitProblem problem = pose.problem;
  problem.offset.reset();
  const Eigen::MatrixXd flaws = problem.prior.spread;
  const double centre_sigma_px = 0.01 * lens.camera.fx;
  problem.prior.spread = Eigen::MatrixXd::Zero(kSharedCount, 4 + flaws.cols());
  problem.prior.spread.topLeftCorner<5, 4>().diagonal(-1) << lens.camera.fy / 2, centre_sigma_px, centre_sigma_px, 0.01;
  problem.prior.spread(kFx, 0) = lens.camera.fx / 2;
  problem.prior.spread.rightCols(flaws.cols()) = flaws;
  const BoardFit fit = FitBoard(problem, pose.fit.shared, pose.fit.camera_from_board);

  const double difference = std::abs(fit.shared[kFx] / lens.camera.fx - 1);
  const double sigma = std::hypot(std::sqrt(fit.covariance(kFx, kFx)) / lens.camera.fx, lens.FocalUncertainty());
  const std::string finding = fmt::format(
      "board shows a focal length of {:.0f} px, and the lens file has {:.0f}; calibrate the lens again with this "
      "camera, zoom and video mode",
      fit.shared[kFx], lens.camera.fx);
  if (difference > std::max(kWrongFocal, 5 * sigma)) throw InputError(fmt::format("The {}.", finding));
  if (difference > std::max(kDoubtfulFocal, 3 * sigma)) warnings.push_back("the " + finding);
}

void CheckFit(const StagePose& pose, Warnings& warnings) {
  const double rms = pose.fit.rms_px / RmsUnitPx(pose.camera.size);
  const std::string finding = fmt::format(
      "board does not fit the lens (RMS {:.1f} px); check that it is flat and truly joined, and that the lens file is "
      "this camera's",
      pose.fit.rms_px);
  if (!(rms < kBadRms)) throw InputError(fmt::format("The {}.", finding));
  if (rms > kPoorRms) warnings.push_back("the " + finding);
}

void CheckPlace(const StagePose& pose, Warnings& warnings) {
  const bool on_wall = pose.placement.on_wall;
  const double height_m = pose.camera.PositionOnStage().y();
  const double distance_m = pose.fit.camera_from_board[0].translation.norm();
  if (height_m <= 0) {
    throw InputError(fmt::format("The camera comes out {:.2f} m under the floor; check {}.", -height_m,
                                 on_wall ? "--wall-height and --square-size, and that the board hangs with its top up"
                                         : "--board-height, the height of the print above the floor in metres"));
  }
  if (distance_m > kMaxCameraDistanceM / 2) {
    throw InputError(
        fmt::format("The camera comes out {:.0f} m away; measure a square for --square-size.", distance_m));
  }
  if (height_m > kHighCameraM || distance_m > kFarCameraM) {
    warnings.emplace_back("the camera is unusually high or far; if it is not, measure a square for --square-size");
  } else if (height_m < kLowCameraM) {
    warnings.emplace_back("the camera is low, so the floor tells little of depth; raise it, or check --square-size");
  }
  if (std::abs(PitchDeg(pose.camera)) > kSteepDeg) {
    warnings.emplace_back(
        on_wall ? "the camera looks steeply up or down; if the board lies on the floor, omit --wall-height"
                : "the camera looks almost straight down; if the board hangs, give --wall-height");
  } else if (RollDeg(pose.camera) > kSteepDeg) {
    warnings.push_back(fmt::format("the stage is turned by {:.0f} degrees in the picture; if the camera is upright, {}",
                                   RollDeg(pose.camera),
                                   on_wall ? "hang the board with its top up" : "the board is not on the floor"));
  }
}

void CheckPrint(const Board& board, const BoardView& view, Warnings& warnings) {
  if (view.rows_seen < board.rows) {
    warnings.push_back(fmt::format("only {} of the board's {} rows were seen; if it has no more, correct --squares",
                                   view.rows_seen, board.rows));
  }
  if (std::abs(view.marker_share - board.marker_m / board.square_m) > 0.15) {
    warnings.push_back(fmt::format(
        "the markers measure about {:.0f} % of a square, not {:.0f} %; check --square-size and --marker-size",
        100 * view.marker_share, 100 * board.marker_m / board.square_m));
  }
}

void CheckError(const StageCalibration& result, const StageOptions& options, Warnings& warnings) {
  const double height_sigma_m = result.error.OfCameraHeight();
  const double tilt_deg = ToDegrees(height_sigma_m / result.distance_m);
  const std::string finding = fmt::format(
      "floor's slope is {:.1f} degrees uncertain, and the camera's height {:.0f} cm; use a larger or nearer board{}",
      tilt_deg, 100 * height_sigma_m, options.camera_height_m ? "" : ", or measure and give --camera-height");
  if (!(tilt_deg < kUselessTiltDeg)) throw InputError(fmt::format("The {}.", finding));
  if (tilt_deg > kPoorTiltDeg) warnings.push_back("the " + finding);
  if (result.bands.empty()) {
    warnings.emplace_back("the camera sees no floor a metre or more away; aim it where the actor's feet will be");
    return;
  }
  const FloorBand typical = std::ranges::min(
      result.bands, {}, [](const FloorBand& band) { return std::abs(band.distance_m - kTypicalDistanceM); });
  if (typical.middle_m > kPoorErrorM) {
    warnings.push_back(fmt::format("positions may be {:.0f} cm off at {} m; improve the lens, or raise the camera",
                                   100 * typical.middle_m, typical.distance_m));
  }
}

}  // namespace

StageCalibration CalibrateStage(const Board& board, const std::vector<BoardView>& views, ImageSize size,
                                const LensModel& lens, const StageOptions& options) {
  const RestingView resting = FindRestingView(views, size);
  const bool mirrored = resting.view.appearance.mirrored;
  LensModel placed = lens.For(size, mirrored).value();
  Warnings warnings;
  if (lens.knows_handedness && lens.camera.mirrored != mirrored) {
    warnings.push_back(fmt::format("these pictures are {}mirrored, unlike the lens's; record the takes as these were",
                                   mirrored ? "" : "not "));
  }
  const StagePose pose = FindStagePose(board, resting.view, placed.camera, options.placement, options.camera_height_m);
  CheckFocalLength(pose, placed, warnings);
  CheckFit(pose, warnings);
  CheckPlace(pose, warnings);
  CheckPrint(board, resting.view, warnings);

  placed.camera = pose.camera;
  StageCalibration result{options.placement,       placed,          pose.problem.views.front(),
                          resting.frames,          pose.fit.rms_px, pose.fit.camera_from_board[0].translation.norm(),
                          FloorError(pose, placed)};
  result.bands = SurveyFloor(pose.camera, result.error);
  CheckError(result, options, warnings);
  result.warnings = std::move(warnings);
  return result;
}

}  // namespace driftless
