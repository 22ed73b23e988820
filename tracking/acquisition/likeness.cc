#include "tracking/acquisition/likeness.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using Points = Eigen::Matrix<float, 3, kKeypointCount>;

// A joint this far from its line of sight counts half.
constexpr float kHalfwayM = 0.1F;
// The network guesses at hidden joints, and often well.
constexpr double kLeastWeight = 0.15;
// It also takes a back for a front now and then, and so left for right.
constexpr float kSwappedShare = 0.85F;
constexpr double kProminencePower = 0.1;

Points AsPoints(const KeyJoints& joints) {
  Points points;
  for (int joint = 0; joint < kKeypointCount; ++joint) points.col(joint) = joints[joint].cast<float>();
  return points;
}

const PerHeading kAngles = PerHeading::LinSpaced(0, (kHeadings - 1) * kHeadingStepRad);
const PerHeading kCosines = kAngles.cos(), kSines = kAngles.sin();

}  // namespace

struct SightLines::Solved {
  Eigen::Vector3f centre;  // In the view.
  Coordinates misses;      // In metres, across the line of sight.
};

SightLines::SightLines(const Keypoints& keypoints, const Camera& camera, double prominence)
    : prominence_(static_cast<float>(prominence)) {
  Points rays;
  for (int joint = 0; joint < kKeypointCount; ++joint) {
    // Further out, the lens's polynomial means nothing.
    const Vector2d size(camera.size.width, camera.size.height);
    const Vector2d pixel = keypoints[joint].pixel.cwiseMax(-0.1 * size).cwiseMin(1.1 * size);
    rays.col(joint) =
        (camera.camera_from_stage.rotation.conjugate() * camera.Unproject(pixel).normalized()).cast<float>();
    weights_[joint] = static_cast<float>(std::max(keypoints[joint].visibility, kLeastWeight) *
                                         (camera.Shows(pixel) ? 1 : kLeastWeight));
  }
  weights_ /= weights_.sum();
  const Eigen::Vector3f forward = rays.rowwise().sum().normalized(), across = forward.unitOrthogonal();
  view_from_stage_ << across.transpose(), forward.cross(across).transpose(), forward.transpose();
  slopes_ = (view_from_stage_ * rays).colwise().hnormalized();
}

// A point p lies on its line if p.xy + centre.xy = slope * (p.z + centre.z), which is linear in the points and the
// centre. So the misses of a turned pose are a sum of those of three fixed ones.
SightLines::Solved SightLines::Solve(const Points& points, int swap) const {
  Points in_view;
  for (int joint = 0; joint < kKeypointCount; ++joint) in_view.col(joint) = view_from_stage_ * points.col(joint ^ swap);
  const auto mean = [&](const Coordinates& values) -> Eigen::Array2f {
    return (values.rowwise() * weights_).rowwise().sum();
  };
  const Coordinates places = in_view.topRows<2>().array() - slopes_.rowwise() * in_view.row(2).array();
  const Eigen::Array2f mean_place = mean(places), mean_slope = mean(slopes_);
  const Coordinates offsets = places.colwise() - mean_place, spread = slopes_.colwise() - mean_slope;
  const float depth = mean(offsets * spread).sum() / std::max(mean(spread * spread).sum(), 1e-12F);
  const Eigen::Array2f across = depth * mean_slope - mean_place;
  return {{across.x(), across.y(), depth}, offsets - depth * spread};
}

PerHeading SightLines::Likeness(const KeyJoints& joints) const {
  const Points points = AsPoints(joints);
  Points level = points, turned = Points::Zero(), upright = Points::Zero();
  level.row(1).setZero();
  turned.row(0) = points.row(2);
  turned.row(2) = -points.row(0);
  upright.row(1) = points.row(1);

  PerHeading best = PerHeading::Zero();
  for (const int swap : {0, 1}) {
    const Solved a = Solve(level, swap), b = Solve(turned, swap), c = Solve(upright, swap);
    PerHeading likeness = PerHeading::Zero();
    for (int joint = 0; joint < kKeypointCount; ++joint) {
      const auto miss = [&](int axis) {
        return kCosines * a.misses(axis, joint) + kSines * b.misses(axis, joint) + c.misses(axis, joint);
      };
      likeness += weights_[joint] / (1 + (miss(0).square() + miss(1).square()) * (1 / (kHalfwayM * kHalfwayM)));
    }
    // A pose that is upside down in the picture fits from behind the camera.
    const PerHeading depths = kCosines * a.centre.z() + kSines * b.centre.z() + c.centre.z();
    best = best.max((depths > 0).select(likeness * (swap == 1 ? kSwappedShare : 1), 0));
  }
  return prominence_ * best;
}

std::optional<Placement> SightLines::Place(const KeyJoints& joints, double heading_rad, const Camera& camera) const {
  const Points points = HeadingRotation(heading_rad).cast<float>().toRotationMatrix() * AsPoints(joints);
  const Solved solved = std::ranges::min({Solve(points, 0), Solve(points, 1)}, {},
                                         [](const Solved& it) { return it.misses.abs().sum(); });
  constexpr float kNearestM = 0.1F;
  if (!(solved.centre.z() > kNearestM)) return std::nullopt;
  return Placement{camera.PositionOnStage() + (view_from_stage_.transpose() * solved.centre).cast<double>(),
                   heading_rad};
}

std::vector<SightLines> SightLinesOf(const std::deque<Person>& people, const Camera& camera) {
  double largest = 0;
  for (const Person& person : people) largest = std::max(largest, person.best_crop.up.norm());
  std::vector<SightLines> lines;
  lines.reserve(people.size());
  for (const Person& person : people)
    lines.emplace_back(person.keypoints, camera, std::pow(person.best_crop.up.norm() / largest, kProminencePower));
  return lines;
}

std::optional<double> ApparentDistance(const Keypoints& keypoints, const KeyJoints& joints, const Camera& camera) {
  constexpr int kHip = kLeftHipKeypoint, kKnee = kHip + 2, kAnkle = kKnee + 2;
  std::vector<double> distances;
  for (const int side : {0, 1}) {
    for (const auto& [upper, lower] : {std::pair(kLeftShoulderKeypoint, kHip), {kHip, kKnee}, {kKnee, kAnkle}}) {
      const Keypoint &a = keypoints[upper + side], &b = keypoints[lower + side];
      const double angle_rad = (camera.Unproject(a.pixel).normalized() - camera.Unproject(b.pixel).normalized()).norm();
      if (std::min(a.visibility, b.visibility) > 0.5 && angle_rad > 0)
        distances.push_back((joints[upper + side] - joints[lower + side]).norm() / angle_rad);
    }
  }
  // A bone that points at the camera seems further, and the nearest of all may be a slip of the network.
  std::ranges::sort(distances);
  return distances.size() >= 2 ? std::optional(distances[1]) : std::nullopt;
}

std::optional<Crop> CropOf(const PosedBody& posed, const Placement& placement, const Camera& camera,
                           double max_radius_squared) {
  // Seen end on, the trunk points nowhere, and the crop stays upright.
  constexpr double kUprightPull = 0.03;
  // A body that is curled up, or seen end on, still needs some room around it.
  constexpr double kLeastReachM = 0.55;
  const auto pixel_of = [&](const Vector3d& in_body) {
    return camera.PixelOf(placement.StageFromBody() * in_body, max_radius_squared);
  };
  const auto between = [&](int left) -> Vector3d { return (posed.key_joints[left] + posed.key_joints[left + 1]) / 2; };
  const std::optional<Vector2d> hips = pixel_of(between(kLeftHipKeypoint));
  const std::optional<Vector2d> shoulders = pixel_of(between(kLeftShoulderKeypoint));
  if (!hips || !shoulders) return std::nullopt;

  Crop crop{*hips, {}, camera.fx / camera.fy};
  double reach = kLeastReachM * camera.fy / (camera.camera_from_stage * placement.centre).z();
  for (const Sphere& sphere : posed.spheres) {
    if (const auto pixel = pixel_of(sphere.centre)) reach = std::max(reach, crop.Squared(*pixel - *hips).norm());
  }
  crop.up =
      Crop::kRoom * reach * (crop.Squared(*shoulders - *hips) - kUprightPull * reach * Vector2d::UnitY()).normalized();
  return crop;
}

}  // namespace driftless
