#include "tracking/self_calibration/actor_fit.h"

#include <ceres/ceres.h>
#include <ceres/normal_prior.h>

#include "tracking/self_calibration/room_terms.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

constexpr double kJointSigmaM = 0.05, kFloorSigmaM = 0.04;
constexpr double kHoverShare = 0.25;  // Nothing is under the floor, but much is above it.
constexpr double kLowShare = 0.15;    // Of the places, which are taken to be on the floor at first.
constexpr double kMostIndependentPlaces = 12;

// The camera is at the origin. `turn` takes the true stage's axes to those that it was believed to have.
struct JointTerm {
  template <typename T>
  bool operator()(const T* turn, const T* heading, const T* centre, T* residuals) const {
    const std::array<T, 3> about_y = {T(0), heading[0], T(0)};
    const Eigen::Vector3<T> point = Eigen::Vector3<T>(centre) + Turned(about_y.data(), joint.cast<T>().eval());
    const Eigen::Vector3<T> in_view = view_from_stage * Turned(turn, point);
    Eigen::Vector2<T>::Map(residuals) = weight * in_view.hnormalized();
    return true;
  }

  Vector3d joint;
  Eigen::Matrix3d view_from_stage;  // Its z is the line of sight.
  double weight;
};

struct StandingTerm {
  template <typename T>
  bool operator()(const T* height, const T* centre, T* residual) const {
    const T clearance = height[0] + centre[1] - drop_m;
    residual[0] = clearance * (clearance > 0.0 ? kHoverShare : 1) / kFloorSigmaM;
    return true;
  }

  double drop_m;
};

// With left and right as the network has them, or exchanged if that fits better.
std::vector<JointTerm> JointTermsOf(const RoughPlace& place, const Camera& calibrated) {
  const Camera camera = place.glimpse->move.Of(calibrated);
  const Vector3d centre = place.placement.centre - camera.PositionOnStage();
  std::array<std::vector<JointTerm>, 2> terms;
  std::array<double, 2> misses{};
  for (int joint = 0; joint < kKeypointCount; ++joint) {
    const Keypoint& seen = place.person->keypoints[joint];
    if (!camera.Shows(seen.pixel)) continue;
    const Vector3d ray = camera.camera_from_stage.rotation.conjugate() * camera.Unproject(seen.pixel).normalized();
    Eigen::Matrix3d axes;
    axes << ray.unitOrthogonal(), ray.cross(ray.unitOrthogonal()), ray;
    for (const int swap : {0, 1}) {
      const Vector3d turned = HeadingRotation(place.placement.heading_rad) * place.posed.key_joints[joint ^ swap];
      terms[swap].push_back({turned, axes.transpose(), std::max(seen.visibility, 0.2) * centre.norm() / kJointSigmaM});
      misses[swap] += (centre + turned).cross(ray).norm();
    }
  }
  return terms[misses[1] < misses[0] ? 1 : 0];
}

}  // namespace

Camera FitToActor(const Camera& camera, std::span<const RoughPlace> path, double tilt_sigma_rad) {
  std::vector<Vector3d> centres;
  std::vector<double> heights;
  for (const RoughPlace& place : path) {
    centres.emplace_back(place.placement.centre - camera.PositionOnStage());
    heights.push_back(place.posed.Drop() - centres.back().y());
  }
  std::ranges::sort(heights, std::greater());
  double height_m = heights[static_cast<std::size_t>(kLowShare * heights.size())], heading_rad = 0;
  Vector3d turn = Vector3d::Zero();

  ceres::Problem problem;
  const Vector3d sigmas(tilt_sigma_rad, 1e-4, tilt_sigma_rad);
  problem.AddResidualBlock(new ceres::NormalPrior(sigmas.cwiseInverse().asDiagonal(), turn), nullptr, turn.data());
  const auto loss = [&] {
    return new ceres::ScaledLoss(new ceres::CauchyLoss(1), std::min(kMostIndependentPlaces / path.size(), 1.0),
                                 ceres::TAKE_OWNERSHIP);
  };
  for (std::size_t index = 0; index < path.size(); ++index) {
    for (const JointTerm& term : JointTermsOf(path[index], camera)) {
      problem.AddResidualBlock(new ceres::AutoDiffCostFunction<JointTerm, 2, 3, 1, 3>(new JointTerm(term)), loss(),
                               turn.data(), &heading_rad, centres[index].data());
    }
    problem.AddResidualBlock(
        new ceres::AutoDiffCostFunction<StandingTerm, 1, 1, 3>(new StandingTerm{path[index].posed.Drop()}), loss(),
        &height_m, centres[index].data());
  }
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_SCHUR;
  options.function_tolerance = 1e-4;
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);

  CameraChange change = CameraChange::Zero();
  change[CameraAt::kShift + 1] = height_m - camera.PositionOnStage().y();
  change.segment<3>(CameraAt::kTurn) = -turn;
  return camera.Changed(change);
}

}  // namespace driftless
