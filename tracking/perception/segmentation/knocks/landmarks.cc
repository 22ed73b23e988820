#include "tracking/perception/segmentation/knocks/landmarks.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using Eigen::Vector2d;
using Eigen::Vector2i;
using Eigen::Vector3d;
using Landmark = Landmarks::Landmark;
using Patch = Landmarks::Patch;

constexpr int kSide = Landmarks::kSide;
constexpr double kToMiddle = (kSide - 1) / 2.0;
constexpr int kTilesAcross = 10;  // Each gives a landmark, if it has one.
constexpr int kTriesAcrossTile = 8;
constexpr std::size_t kFewestLandmarks = 20;
// Standard deviations in 8-bit levels. Compression does not keep fainter texture.
constexpr float kLeastContrast = 3;
constexpr float kBlank = 1.5F;

constexpr float kLeastCorrelation = 0.6F;
constexpr double kOutlierPx = 0.6;
constexpr double kConvergedPx = 0.1;
constexpr int kMostSteps = 8;
// Of the picture, for the box around the landmarks that agree. One person cannot pass for the stage.
constexpr double kLeastSpread = 0.25;

Patch Cut(const PlaneView& luma, const Vector2i& corner) {
  Patch patch;
  for (int y = 0; y < kSide; ++y) std::copy_n(luma.row(corner.y() + y) + corner.x(), kSide, &patch(y, 0));
  return patch;
}

Patch CutBetweenPixels(const PlaneView& luma, const Vector2d& corner) {
  const Vector2i whole = corner.cast<int>();
  const Eigen::Vector2f part = (corner - whole.cast<double>()).cast<float>();
  if (part.maxCoeff() < 1e-3F) return Cut(luma, whole);
  const auto between_columns = [&](int down) -> Patch {
    return (1 - part.x()) * Cut(luma, whole + Vector2i(0, down)) + part.x() * Cut(luma, whole + Vector2i(1, down));
  };
  return (1 - part.y()) * between_columns(0) + part.y() * between_columns(1);
}

float Dot(const Patch& a, const Patch& b) { return a.cwiseProduct(b).sum(); }
Patch Centred(const Patch& patch) { return patch.array() - patch.mean(); }
float Contrast(const Patch& patch) { return Centred(patch).norm() / kSide; }

Landmark Describe(const Camera& camera, const PlaneView& luma, const Vector2i& corner) {
  const Patch centred = Centred(Cut(luma, corner));
  Landmark mark{.corner = corner,
                .ray = camera.Unproject(corner.cast<double>().array() + kToMiddle).normalized(),
                .look = centred.normalized()};
  // Less the part that a change of light could mimic.
  const auto slope = [&](const Vector2i& step) -> Patch {
    const Patch change = Centred(Cut(luma, corner + step) - Cut(luma, corner - step)) / (2 * centred.norm());
    return change - Dot(change, mark.look) * mark.look;
  };
  mark.along_x = slope({1, 0});
  mark.along_y = slope({0, 1});
  const float mixed = Dot(mark.along_x, mark.along_y);
  mark.sharpness << mark.along_x.squaredNorm(), mixed, mixed, mark.along_y.squaredNorm();
  constexpr double kSmallRad = 1e-5;
  for (int axis = 0; axis < 3; ++axis) {
    const Vector3d turned = mark.ray + kSmallRad * Vector3d::Unit(axis).cross(mark.ray);
    mark.shift_from_turn.col(axis) = (camera.Project(turned) - camera.Project(mark.ray)) / kSmallRad;
  }
  return mark;
}

// High for a corner, and less so for an edge, which fixes one direction only.
float Distinctness(const Patch& patch) {
  constexpr int kInner = kSide - 4;
  const auto along_x = patch.block<kInner, kInner>(2, 3) - patch.block<kInner, kInner>(2, 1);
  const auto along_y = patch.block<kInner, kInner>(3, 2) - patch.block<kInner, kInner>(1, 2);
  const float xx = along_x.squaredNorm(), yy = along_y.squaredNorm(), xy = along_x.cwiseProduct(along_y).sum();
  return xx + yy - 0.9F * std::hypot(xx - yy, 2 * xy);
}

}  // namespace

Landmarks::Landmarks(const Camera& camera, const PlaneView& luma) : camera_(camera) {
  const Vector2i room(luma.size.width - kSide - 2, luma.size.height - kSide - 2);
  if (room.minCoeff() < kSide) return;
  for (int tile = 0; tile < kTilesAcross * kTilesAcross; ++tile) {
    Vector2i best;
    float best_distinctness = 0;
    for (int attempt = 0; attempt < kTriesAcrossTile * kTriesAcrossTile; ++attempt) {
      const Vector2i place = kTriesAcrossTile * Vector2i(tile % kTilesAcross, tile / kTilesAcross) +
                             Vector2i(attempt % kTriesAcrossTile, attempt / kTriesAcrossTile);
      const Vector2i corner = Vector2i::Ones() + place.cwiseProduct(room) / (kTilesAcross * kTriesAcrossTile);
      const Patch patch = Cut(luma, corner);
      const float distinctness = Contrast(patch) < kLeastContrast ? 0 : Distinctness(patch);
      if (distinctness <= best_distinctness) continue;
      best = corner;
      best_distinctness = distinctness;
    }
    if (best_distinctness > 0) landmarks_.push_back(Describe(camera, luma, best));
  }
}

bool Landmarks::AreEnough() const { return landmarks_.size() >= kFewestLandmarks; }

// Gauss-Newton, with the slopes of the reference. Each landmark weighs the same, however strong its contrast.
TurnFit Landmarks::Refine(const PlaneView& luma, const Eigen::Quaterniond& guess, std::size_t stride) const {
  const Vector2d last_corner(luma.size.width - kSide - 1, luma.size.height - kSide - 1);
  TurnFit fit{guess};
  for (int step = 0; step < kMostSteps; ++step) {
    Eigen::Matrix3d normal = 1e-3 * camera_.fx * camera_.fx * Eigen::Matrix3d::Identity();
    Vector3d pull = Vector3d::Zero();
    Eigen::AlignedBox2d spread;
    int in_view = 0, agreeing = 0;
    for (std::size_t index = 0; index < landmarks_.size(); index += stride) {
      const Landmark& mark = landmarks_[index];
      constexpr double kRounding = 1e-6;
      const Vector2d corner = camera_.Project(fit.turned_from_calibrated * mark.ray).array() - kToMiddle + kRounding;
      if (!(corner.array() >= 0 && corner.array() < last_corner.array()).all()) continue;
      ++in_view;
      const Patch seen = Centred(CutBetweenPixels(luma, corner)).normalized();
      const float correlation = Dot(seen, mark.look);
      if (correlation < kLeastCorrelation) continue;
      const double scale = 1 / (mark.sharpness.trace() + 1e-6);
      const Vector2d shift = -scale * Vector2d(Dot(seen, mark.along_x), Dot(seen, mark.along_y));
      const double weight = 1 / (1 + shift.squaredNorm() / (kOutlierPx * kOutlierPx / 4));
      normal += weight * scale * mark.shift_from_turn.transpose() * mark.sharpness * mark.shift_from_turn;
      pull += weight * mark.shift_from_turn.transpose() * shift;
      if (shift.norm() > kOutlierPx) continue;
      ++agreeing;
      spread.extend(corner);
    }
    const Vector3d turn = normal.inverse() * pull;
    fit.turned_from_calibrated =
        (fit.turned_from_calibrated * Eigen::Quaterniond(1, turn.x() / 2, turn.y() / 2, turn.z() / 2)).normalized();
    const bool is_spread = agreeing > 0 && spread.volume() >= kLeastSpread * last_corner.prod();
    fit.support = is_spread ? agreeing / std::max<double>(in_view, 1.0 * kFewestLandmarks / stride) : 0;
    if (turn.norm() * camera_.fx < kConvergedPx) break;
  }
  return fit;
}

bool Landmarks::CouldBeSeenIn(const PlaneView& luma) const {
  const auto has_contrast = [&](const Landmark& mark) { return Contrast(Cut(luma, mark.corner)) > kBlank; };
  return 3 * std::ranges::count_if(landmarks_, has_contrast) > std::ssize(landmarks_);
}

}  // namespace driftless
