#include "calibration/stage/floor_error.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

constexpr double kNudge = 0.1;  // Small, so that errors stay linear.
constexpr double kScaleSigma = 0.002;
constexpr double kUnevenFloorM = 0.001;  // From one side of the board to the other.
constexpr double kHangingSigmaRad = ToRadians(0.3);
constexpr double kWallHeightSigmaM = 0.005;
constexpr std::size_t kMaxBands = 7;
constexpr int kFarthestBandM = 30;

std::vector<Camera> NudgesOfFit(const StagePose& pose, const LensModel& lens) {
  std::vector<Camera> nudged;
  const Eigen::MatrixXd of_pose = kNudge * SpreadOf(pose.fit.covariance.bottomRightCorner(kPoseCount, kPoseCount));
  for (const auto& nudge : of_pose.colwise()) {
    BoardFit fit = pose.fit;
    fit.camera_from_board[0] = Moved(fit.camera_from_board[0], nudge);
    nudged.push_back(pose.CameraOf(fit));
  }
  // The pose makes up for much of a lens's error, so it is fitted again.
  const Eigen::MatrixXd of_lens = kNudge * SpreadOf(lens.CovarianceOrUsual());
  for (const auto& nudge : of_lens.colwise()) {
    FitProblem problem = pose.problem;
    problem.prior.mean.head(LensModel::kParameters) += nudge;
    nudged.push_back(pose.CameraOf(FitBoard(problem, pose.fit.shared, pose.fit.camera_from_board)));
  }
  return nudged;
}

std::vector<Camera> NudgesOfBoard(const StagePose& pose) {
  const Board& board = pose.problem.board;
  const Eigen::Vector3d centre = pose.placement.stage_from_board().translation;
  std::vector<Camera> nudged;
  const auto add = [&](const Eigen::Vector3d& turn_rad, const Eigen::Vector3d& shift_m) {
    const Eigen::Quaterniond turn = RotationBy(kNudge * turn_rad);
    Rigid3d& camera_from_stage = nudged.emplace_back(pose.camera).camera_from_stage;
    camera_from_stage = camera_from_stage * Rigid3d{turn, centre - turn * centre + kNudge * shift_m};
  };
  const bool on_wall = pose.placement.on_wall;
  const Eigen::Vector3d none = Eigen::Vector3d::Zero();
  add({on_wall ? kHangingSigmaRad : kUnevenFloorM / board.height_m(), 0, 0}, none);
  add({0, 0, on_wall ? kHangingSigmaRad : kUnevenFloorM / board.width_m()}, none);
  add(none, {0, on_wall ? kWallHeightSigmaM : kUnevenFloorM, 0});
  add(none, kScaleSigma * (pose.camera.PositionOnStage() - centre));
  return nudged;
}

}  // namespace

std::optional<Eigen::Vector3d> FloorAt(const Camera& camera, const Eigen::Vector2d& pixel) {
  const Eigen::Vector3d from = camera.PositionOnStage();
  const Eigen::Vector3d ray = camera.camera_from_stage.rotation.conjugate() * camera.Unproject(pixel);
  if (ray.y() >= 0) return std::nullopt;
  return from - from.y() / ray.y() * ray;
}

FloorError::FloorError(const StagePose& pose, const LensModel& lens)
    : camera_(pose.camera),
      has_wall_(pose.placement.on_wall),
      max_radius_squared_(camera_.MaxRadiusSquared()),
      nudged_(NudgesOfFit(pose, lens)) {
  std::ranges::copy(NudgesOfBoard(pose), std::back_inserter(nudged_));
}

std::optional<double> FloorError::At(const Eigen::Vector3d& point_on_floor) const {
  const std::optional<Eigen::Vector2d> pixel = camera_.PixelOf(point_on_floor, max_radius_squared_);
  if (!pixel || !camera_.Shows(*pixel) || (has_wall_ && point_on_floor.z() < 0)) return std::nullopt;
  double sum = 0;
  for (const Camera& other : nudged_) {
    const std::optional<Eigen::Vector3d> there = FloorAt(other, *pixel);
    if (!there) return std::nullopt;
    sum += (*there - point_on_floor).squaredNorm();
  }
  return std::sqrt(sum) / kNudge;
}

double FloorError::OfCameraHeight() const {
  double sum = 0;
  for (const Camera& other : nudged_) sum += std::pow(other.PositionOnStage().y() - camera_.PositionOnStage().y(), 2);
  return std::sqrt(sum) / kNudge;
}

std::vector<FloorBand> SurveyFloor(const Camera& camera, const FloorError& error) {
  const Eigen::Vector3d position = camera.PositionOnStage();
  std::vector<FloorBand> bands;
  for (int distance_m = 1; distance_m <= kFarthestBandM && bands.size() < kMaxBands; ++distance_m) {
    std::optional<FloorBand> band;
    double most_ahead = -1;
    for (int bearing_deg = 0; bearing_deg < 360; bearing_deg += 2) {
      const Eigen::Vector3d outwards = HeadingRotation(ToRadians(bearing_deg)) * Eigen::Vector3d::UnitZ();
      const Eigen::Vector3d point = Eigen::Vector3d(position.x(), 0, position.z()) + distance_m * outwards;
      const std::optional<double> error_m = error.At(point);
      if (!error_m) continue;
      if (!band) band = FloorBand{static_cast<double>(distance_m)};
      band->worst_m = std::max(band->worst_m, *error_m);
      const Eigen::Vector3d in_camera = camera.camera_from_stage * point;
      if (in_camera.normalized().z() <= most_ahead) continue;
      most_ahead = in_camera.normalized().z();
      constexpr double kStepM = 1e-3;
      band->middle_m = *error_m;
      band->per_pixel_m =
          kStepM /
          (camera.Project(camera.camera_from_stage * (point + kStepM * outwards)) - camera.Project(in_camera)).norm();
    }
    if (band) bands.push_back(*band);
  }
  return bands;
}

}  // namespace driftless
