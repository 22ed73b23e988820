#include "calibration/lens/lens_calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "calibration/fit/board_fit.h"
#include "calibration/lens/lens_fit.h"
#include "calibration/lens/view_choice.h"

namespace driftless {
namespace {

constexpr std::size_t kMinViews = 4;
constexpr std::size_t kEnoughViews = 15;
constexpr std::size_t kMaxViews = 60;
constexpr double kMinTurnDeg = 8;
constexpr double kGoodTiltDeg = 20;
constexpr double kGoodUncertainty = 0.005;
constexpr double kPoorUncertainty = 0.01;
constexpr double kUselessUncertainty = 0.15;
constexpr double kUselessZoom = 0.03;
constexpr double kManyDropped = 0.15;
constexpr double kMinReach = 0.6;
constexpr double kNoteworthyBow = 0.01;

constexpr std::string_view kHowToFilm =
    "film the board in all parts of the picture, tilted by 30 to 45 degrees to the left, right, up and down";
constexpr std::string_view kCausesOfMisfit =
    "use a flat, stiff board, move it slowly, and lock the zoom, focus and stabilisation";

Eigen::Vector3d NormalOf(const Rigid3d& camera_from_board) {
  return camera_from_board.rotation * Eigen::Vector3d::UnitZ();
}

// A board that never turns, or always faces the camera, says nothing of the focal length that could be checked.
bool IsHeldAlike(const BoardFit& fit) {
  double turn_rad = 0, tilt_rad = 0;
  for (const Rigid3d& pose : fit.camera_from_board) {
    tilt_rad = std::max(tilt_rad, std::asin(NormalOf(pose).head<2>().norm()));
    for (const Rigid3d& other : fit.camera_from_board) {
      turn_rad = std::max(turn_rad, pose.rotation.angularDistance(other.rotation));
    }
  }
  return ToDegrees(std::min(turn_rad, tilt_rad)) < kMinTurnDeg;
}

void RequireEnough(std::size_t different, std::size_t found) {
  if (different >= kMinViews) return;
  if (found < kMinViews) {
    throw InputError(fmt::format("There are too few views: the board was found in {}, and at least {} are needed; {}.",
                                 found, kMinViews, kHowToFilm));
  }
  throw InputError(
      fmt::format("The views are too similar: of {} with the board, the sharp and different ones number {}, and at "
                  "least {} are needed; {}.",
                  found, different, kMinViews, kHowToFilm));
}

void RequireUsable(const LensFit& fitted) {
  const Camera& camera = fitted.lens.camera;
  if (!(fitted.fit.rms_px < kBadRms * RmsUnitPx(camera.size)) || fitted.views.size() < kMinViews) {
    throw InputError(fmt::format("No one lens explains the views ({} of them, with an RMS of {:.1f} px); {}.",
                                 fitted.views.size(), fitted.fit.rms_px, kCausesOfMisfit));
  }
  if (IsHeldAlike(fitted.fit)) {
    throw InputError(
        fmt::format("The views are too similar: the board faces the same way in all, which hides the focal length; {}.",
                    kHowToFilm));
  }
  const double uncertainty = fitted.lens.FocalUncertainty();
  const bool is_useful = uncertainty > 0 && uncertainty < kUselessUncertainty;
  if (!is_useful) {
    throw InputError(
        fmt::format("The views are too similar or too distant: they leave the focal length {:.0f} % uncertain; {}.",
                    100 * std::abs(uncertainty), kHowToFilm));
  }
  const bool is_centred =
      std::abs(camera.cx / camera.size.width - 0.5) < 0.5 && std::abs(camera.cy / camera.size.height - 0.5) < 0.5;
  if (!is_centred || !(ReachOf(camera) > kMinReach)) {
    throw InputError(fmt::format("The views cover too little of the picture to show its distortion; {}.", kHowToFilm));
  }
}

// The clearest step in the focal length between earlier and later views, as a share, if there is one. It looks at the
// views before outliers were dropped, since those of the shorter part will have been.
std::optional<double> FindZoom(const Board& board, const std::vector<BoardView>& views, const LensFit& fitted) {
  constexpr double kViewSigma = 0.003;  // What a single view's own flaws add.
  constexpr double kClearSigmas = 6;
  const Eigen::Index count = std::ssize(views);
  Eigen::ArrayXd ratios(count), weights(count);
  for (Eigen::Index view = 0; view < count; ++view) {
    const ShownFocal shown =
        FocalShownBy(board, views[view], fitted.fit.shared, PlanarPoses(fitted.lens.camera, views[view]).front(),
                     Eigen::MatrixXd(kSharedCount, 0));
    ratios[view] = shown.ratio;
    weights[view] = 1 / (shown.sigma * shown.sigma + kViewSigma * kViewSigma);
  }
  std::optional<double> zoom;
  double clearest = kClearSigmas;
  for (Eigen::Index early = kMinViews; early + Eigen::Index{kMinViews} <= count; ++early) {
    const double weight_before = weights.head(early).sum(), weight_after = weights.sum() - weight_before;
    const double before = (weights * ratios).head(early).sum() / weight_before;
    const double after = (weights * ratios).tail(count - early).sum() / weight_after;
    Eigen::ArrayXd misses = ratios - after;
    misses.head(early) += after - before;
    const double scatter = std::max((weights * misses.square()).mean(), 1.0);
    const double sigmas = std::abs(after - before) / std::sqrt(scatter * (1 / weight_before + 1 / weight_after));
    if (sigmas > clearest) std::tie(clearest, zoom) = std::pair(sigmas, std::abs(after / before - 1));
  }
  return zoom;
}

std::vector<std::string> Warnings(const Board& board, const LensFit& fitted) {
  std::vector<std::string> warnings;
  if (const double uncertainty = fitted.lens.FocalUncertainty(); uncertainty > kPoorUncertainty) {
    warnings.push_back(fmt::format("the focal length is {:.1f} % uncertain, which is {:.0f} cm of depth at 5 m",
                                   100 * uncertainty, 500 * uncertainty));
  }
  if (fitted.fit.rms_px > kPoorRms * RmsUnitPx(fitted.lens.camera.size)) {
    warnings.push_back(fmt::format("the RMS is high; {}", kCausesOfMisfit));
  }
  if (ReachOf(fitted.lens.camera) < kFullReach) {
    warnings.emplace_back("the distortion is unknown in the picture's corners, where no actor can be tracked");
  }
  const Eigen::Array2d bow = fitted.fit.shared.segment<2>(kBowAcross).array().abs();
  if (bow.maxCoeff() > kNoteworthyBow) {
    warnings.push_back(fmt::format("the board is bowed by {:.0f} mm; glue it to something stiff",
                                   1000 * std::max(bow.x() * board.width_m(), bow.y() * board.height_m())));
  }
  return warnings;
}

std::vector<std::string> Advice(const LensFit& fitted, const PictureCoverage& coverage) {
  std::vector<std::string> advice;
  if (std::vector<std::string_view> gaps = coverage.Gaps(); !gaps.empty()) {
    if (gaps.size() > 4) gaps = {gaps[0], gaps[1], gaps[2], "and on through the rest"};
    advice.push_back(fmt::format("move the board to the picture's {}", fmt::join(gaps, ", ")));
  }
  if (ReachOf(fitted.lens.camera) < kFullReach)
    advice.emplace_back("push the board right into the corners, and partly out");
  Eigen::Array2d tilt = Eigen::Array2d::Zero();
  for (const Rigid3d& pose : fitted.fit.camera_from_board) tilt = tilt.max(NormalOf(pose).head<2>().array().abs());
  const auto is_slight = [](double sine) { return ToDegrees(std::asin(sine)) < kGoodTiltDeg; };
  if (is_slight(tilt.x())) advice.emplace_back("turn the board 30 to 45 degrees to the picture's left, then right");
  if (is_slight(tilt.y())) advice.emplace_back("tip the board 30 to 45 degrees to the picture's top, then bottom");
  if (fitted.lens.FocalUncertainty() > kGoodUncertainty) {
    advice.emplace_back("bring the board so near that it fills half the picture, and tilt it each way there");
  }
  if (fitted.views.size() < kEnoughViews) advice.push_back(fmt::format("show at least {} views", kEnoughViews));
  return advice;
}

}  // namespace

LensCalibration CalibrateLens(const Board& board, std::vector<BoardView> views, ImageSize size) {
  const std::size_t found = views.size();
  const bool mirrored = KeepUsualHandedness(views);
  const std::vector<BoardView> chosen = ChooseViews(views, size, kMaxViews);
  RequireEnough(chosen.size(), views.size());
  LensFit fitted = FitLens(board, chosen, size);
  fitted.lens.camera.mirrored = mirrored;
  const double zoom = FindZoom(board, chosen, fitted).value_or(0);
  const std::string zoom_finding = fmt::format(
      "focal length changes by {:.0f} % during the views; lock the zoom and the focus, and film again", 100 * zoom);
  if (zoom > kUselessZoom) throw InputError(fmt::format("The {}.", zoom_finding));
  RequireUsable(fitted);

  LensCalibration result{fitted.lens, fitted.views, PictureCoverage(fitted.views, size), fitted.fit.rms_px};
  result.dropped_views = static_cast<int>(chosen.size() - fitted.views.size());
  for (const BoardView& view : chosen) result.dropped_corners += static_cast<int>(view.corners.size());
  result.dropped_corners -= fitted.fit.corner_count();
  result.warnings = Warnings(board, fitted);
  if (zoom > kPoorUncertainty) result.warnings.push_back("the " + zoom_finding);
  if (result.dropped_corners > kManyDropped * fitted.fit.corner_count()) {
    result.warnings.push_back(fmt::format("many corners were dropped; {}", kCausesOfMisfit));
  }
  if (views.size() < found) {
    result.warnings.push_back(
        fmt::format("{} views are mirror images of the rest, and were left out", found - views.size()));
  }
  result.advice = Advice(fitted, result.coverage);
  return result;
}

}  // namespace driftless
