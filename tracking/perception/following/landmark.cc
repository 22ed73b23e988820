#include "tracking/perception/following/landmark.h"

#include <algorithm>
#include <cstring>

namespace driftless {
namespace {

using Eigen::Matrix2d;
using Eigen::Vector2d;
using Eigen::Vector2i;
using Eigen::Vector3d;

constexpr int kSide = Landmark::kSide;
using Levels = Eigen::Matrix<float, kSide, kSide, Eigen::RowMajor>;

constexpr double kToMiddle = (kSide - 1) / 2.0;
constexpr int kTriesAcross = 8;
// Standard deviations in 8-bit levels. Compression does not keep fainter texture.
constexpr float kLeastContrast = 3, kBlank = 1.5F;
constexpr float kLeastCorrelation = 0.7F;
constexpr double kFurthestPx = 4, kConvergedPx = 0.08;
constexpr int kMostSteps = 6;

Levels Cut(const PlaneView& luma, const Vector2i& corner) {
  Levels patch;
  for (int y = 0; y < kSide; ++y) std::copy_n(luma.row(corner.y() + y) + corner.x(), kSide, &patch(y, 0));
  return patch;
}

// `steps` are those of the patch's pixels in the picture. Nullopt if it is not wholly within.
std::optional<Levels> CutAskew(const PlaneView& luma, const Vector2d& middle, const Matrix2d& steps) {
  const Eigen::Array2d reach = kToMiddle * steps.cwiseAbs().rowwise().sum().array() + 0.01;
  const Eigen::Array2d last(luma.size.width - 1, luma.size.height - 1);
  if (!(middle.array() >= reach && middle.array() + reach < last).all()) return std::nullopt;
  // In three loops, of which only the gathering cannot be vectorised.
  constexpr int kCount = kSide * kSide;
  const Eigen::Matrix2f step = steps.cast<float>();
  const Eigen::Vector2f first = (middle - steps * Vector2d::Constant(kToMiddle)).cast<float>();
  std::array<int, kCount> columns, rows;
  std::array<float, kCount> rights, downs;
  for (int index = 0; index < kCount; ++index) {
    const int across = index % kSide, down = index / kSide;
    const float x = first.x() + step(0, 0) * across + step(0, 1) * down,
                y = first.y() + step(1, 0) * across + step(1, 1) * down;
    columns[index] = static_cast<int>(x);
    rows[index] = static_cast<int>(y);
    rights[index] = x - columns[index];
    downs[index] = y - rows[index];
  }
  std::array<std::uint8_t, 2 * kCount> above, below;
  for (int index = 0; index < kCount; ++index) {
    const std::uint8_t* pixel = luma.row(rows[index]) + columns[index];
    std::memcpy(&above[2 * index], pixel, 2);
    std::memcpy(&below[2 * index], pixel + luma.stride, 2);
  }
  Levels patch;
  for (int index = 0; index < kCount; ++index) {
    const auto between = [&](const auto& pairs) {
      return pairs[2 * index] + rights[index] * (pairs[2 * index + 1] - pairs[2 * index]);
    };
    patch.data()[index] = between(above) + downs[index] * (between(below) - between(above));
  }
  return patch;
}

float Dot(const Levels& a, const Levels& b) { return a.cwiseProduct(b).sum(); }
Levels Centred(const Levels& patch) { return patch.array() - patch.mean(); }
float Contrast(const Levels& patch) { return Centred(patch).norm() / kSide; }

// High for a corner, and less so for an edge, which fixes one direction only.
float Distinctness(const Levels& patch) {
  constexpr int kInner = kSide - 4;
  const auto along_x = patch.block<kInner, kInner>(2, 3) - patch.block<kInner, kInner>(2, 1);
  const auto along_y = patch.block<kInner, kInner>(3, 2) - patch.block<kInner, kInner>(1, 2);
  const float xx = along_x.squaredNorm(), yy = along_y.squaredNorm(), xy = along_x.cwiseProduct(along_y).sum();
  return xx + yy - 0.9F * std::hypot(xx - yy, 2 * xy);
}

std::optional<Vector2i> BestCorner(const PlaneView& luma, const Eigen::AlignedBox2d& box) {
  const Eigen::Array2i last(luma.size.width - kSide - 2, luma.size.height - kSide - 2);
  std::optional<Vector2i> best;
  float best_distinctness = 0;
  for (int attempt = 0; attempt < kTriesAcross * kTriesAcross; ++attempt) {
    const Eigen::Array2d share =
        (Eigen::Array2i(attempt % kTriesAcross, attempt / kTriesAcross).cast<double>() + 0.5) / kTriesAcross;
    const Eigen::Array2i corner = (box.min().array() + share * box.sizes().array() - kToMiddle).cast<int>();
    if (!(corner >= 2 && corner < last).all()) continue;
    const Levels patch = Cut(luma, corner);
    const float distinctness = Contrast(patch) < kLeastContrast ? 0 : Distinctness(patch);
    if (distinctness <= best_distinctness) continue;
    best = corner;
    best_distinctness = distinctness;
  }
  return best;
}

// Until the camera's own movement tells: on the floor, or else on a wall.
std::pair<double, double> GuessNearness(const Camera& camera, const Vector3d& ray_in_camera) {
  constexpr double kWall = 0.13, kWallSigma = 0.07, kFloorShare = 0.15, kLowestM = 0.3;
  const double descent = -(camera.camera_from_stage.rotation.conjugate() * ray_in_camera).y();
  const double floor = descent / std::max(camera.PositionOnStage().y(), kLowestM);
  return floor > kWall + kWallSigma ? std::pair(floor, kFloorShare * floor)
                                    : std::pair(std::max(floor, kWall), kWallSigma);
}

}  // namespace

std::optional<Landmark> Landmark::Choose(const PlaneView& luma, const Eigen::AlignedBox2d& box, const Camera& camera,
                                         const CameraMove& move) {
  const std::optional<Vector2i> corner = BestCorner(luma, box);
  if (!corner) return std::nullopt;
  Landmark mark;
  const Levels centred = Centred(Cut(luma, *corner));
  mark.look_ = centred.normalized();
  // Less the part that a change of light could mimic.
  const auto slope = [&](const Vector2i& step) -> Levels {
    const Levels change = Centred(Cut(luma, *corner + step) - Cut(luma, *corner - step)) / (2 * centred.norm());
    return change - Dot(change, mark.look_) * mark.look_;
  };
  mark.along_x_ = slope({1, 0});
  mark.along_y_ = slope({0, 1});
  const float mixed = Dot(mark.along_x_, mark.along_y_);
  mark.sharpness_ << mark.along_x_.squaredNorm(), mixed, mixed, mark.along_y_.squaredNorm();
  if (!(mark.sharpness_.trace() > 0)) return std::nullopt;

  mark.first_pixel_ = corner->cast<double>().array() + kToMiddle;
  mark.last = {.pixel = mark.first_pixel_, .sharpness = mark.sharpness_ / mark.sharpness_.trace()};
  const Camera moved = move.Of(camera);
  // Where a shutter that does not roll would show it.
  const auto ray_at = [&](const Vector2d& step) -> Vector3d {
    const Vector2d seen = mark.first_pixel_ + step;
    Vector2d pixel = seen;
    for (int round = 0; round < 3; ++round)
      pixel =
          seen - CameraMove::SkewSlopes(camera, pixel, camera.Unproject(pixel)) * Vector2d(move.shear, move.stretch);
    return camera.Unproject(pixel).normalized();
  };
  const Vector3d ray = ray_at({0, 0});
  const Rigid3d calibrated_from_moved = move.moved_from_calibrated.Inverse();
  mark.origin_ = calibrated_from_moved.translation;
  mark.ray_ = calibrated_from_moved.rotation * ray;
  mark.steps_ << calibrated_from_moved.rotation * (ray_at({1, 0}) - ray),
      calibrated_from_moved.rotation * (ray_at({0, 1}) - ray);
  const auto [nearness, sigma] = GuessNearness(moved, ray);
  mark.nearness = nearness;
  mark.nearness_variance = sigma * sigma;
  return mark;
}

bool Landmark::CouldBeSeenIn(const PlaneView& luma) const {
  return Contrast(Cut(luma, (first_pixel_.array() - kToMiddle).round().cast<int>())) > kBlank;
}

// Gauss-Newton, with the slopes of the first look.
std::optional<LandmarkSight> Landmark::Find(const PlaneView& luma, const Vector2d& guess, const Camera& camera,
                                            const Rigid3d& moved_from_calibrated) const {
  const Vector3d ray = Ray(moved_from_calibrated);
  Matrix2d steps;
  for (const int axis : {0, 1})
    steps.col(axis) = camera.Project(ray + moved_from_calibrated.rotation * steps_.col(axis)) - camera.Project(ray);
  constexpr double kDamping = 0.03;  // Keeps it from sliding along an edge.
  const Matrix2d shift_from_misfit = -(sharpness_ + kDamping * sharpness_.trace() * Matrix2d::Identity()).inverse();
  Vector2d pixel = guess;
  for (int step = 0; step < kMostSteps && (pixel - guess).norm() < kFurthestPx; ++step) {
    const std::optional<Levels> levels = CutAskew(luma, pixel, steps);
    if (!levels) break;
    const Levels seen = Centred(*levels).normalized();
    const Vector2d shift = steps * shift_from_misfit * Vector2d(Dot(seen, along_x_), Dot(seen, along_y_));
    pixel += shift;
    if (shift.norm() > kConvergedPx && step + 1 < kMostSteps) continue;
    if (Dot(seen, look_) < kLeastCorrelation) break;
    const Matrix2d sharpness = steps.inverse().transpose() * sharpness_ * steps.inverse();
    return LandmarkSight{last.id, pixel, sharpness / sharpness.trace()};
  }
  return std::nullopt;
}

}  // namespace driftless
