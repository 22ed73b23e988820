#include "tracking/chamfer/outline_fitter.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "cuda/contract/formulas.h"
#include "tracking/body/float3.h"
#include "tracking/chamfer/presence.h"

namespace driftless {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// Cells are between half of this and this on the body, unless pixels are larger.
constexpr double kLargestCellM = 0.009;
// Room around the body for loose clothes and for limbs that the suit misplaces.
constexpr double kWindowPaddingM = 0.1;

constexpr double kAcrossStepM = 0.035;
// A step of this share of the distance moves the head and feet by about one step across.
constexpr double kAlongStepShare = 0.04;
constexpr int kMaxAcrossReach = 6;
constexpr int kMaxAlongReach = 4;
constexpr double kTruncationM = 0.07;
constexpr float kCentrePull = 0.02F;

// Wide at first, to draw in limbs that start far off.
constexpr std::array kResidualScalesM = {0.07F, 0.05F, 0.04F, 0.03F, 0.03F};
// With less outline in view than this (a whole body has 7 m), the missing length counts as a mismatch.
constexpr double kLeastOutlineM = 2.5;
// Below this, parts of the mask are missing or false, which moves a fit further than its equations know.
constexpr double kUsualAgreement = 0.7;

Lattice MakeLattice(const Vector3d& centre_in_camera, const SearchRange& range, double cell_m) {
  const Vector3d along = centre_in_camera.normalized();
  const Vector3d across = along.unitOrthogonal();
  const double across_step = std::max(kAcrossStepM, range.across_m / kMaxAcrossReach);
  const double along_step = std::max(kAlongStepShare * centre_in_camera.norm(), range.along_m / kMaxAlongReach);
  const auto reach = [](double extent, double step) { return static_cast<int>(std::lround(extent / step)); };
  return {.steps = {ToFloat3(across_step * across), ToFloat3(across_step * along.cross(across)),
                    ToFloat3(along_step * along)},
          .reach = {reach(range.across_m, across_step), reach(range.across_m, across_step),
                    reach(range.along_m, along_step)},
          // Where the field is saturated, every candidate must pay in full, or nearer ones would be cheaper.
          .truncation = static_cast<float>(std::min(kTruncationM, 0.8 * kDistanceRange * cell_m)),
          .centre_pull = kCentrePull};
}

OutlineSums Weighted(OutlineSums sums, const std::array<double, kPartCount>& weights) {
  for (int part = 0; part < kPartCount; ++part) {
    for (float& entry : sums.parts[part].hessian) entry *= weights[part];
    for (float& entry : sums.parts[part].gradient) entry *= weights[part];
  }
  return sums;
}

double Agreement(const OutlineSums& sums) {
  double seen = 0;
  double matched = 0;
  for (const PartSums& part : sums.parts) {
    seen += part.seen_length;
    matched += part.matched_length;
  }
  return matched / std::max(seen, kLeastOutlineM);
}

}  // namespace

OutlineFitter::OutlineFitter(const Camera& camera, const Body& body, std::unique_ptr<ChamferBackend> backend)
    : camera_(camera), grids_(camera), backend_(std::move(backend)) {
  mask_.reserve(kMaxGridSide * kMaxGridSide);
  SetBody(body, 1);
}

void OutlineFitter::SetBody(const Body& body, double slack) {
  backend_->SetMesh(body.mesh());
  mask_bias_px_ = body.mask_bias_px();
  slack_ = slack;
}

Window OutlineFitter::WindowAround(const PosedBody& body, const Placement& guess, const SearchRange& range) const {
  const Rigid3d camera_from_body = camera_.camera_from_stage * guess.StageFromBody();
  const double depth = camera_from_body.translation.z();
  if (!(depth > kNearestDepth)) return {};

  const Lens lens = grids_.GridOf({}).lens;
  const double padding = kWindowPaddingM + range.across_m + range.along_m / depth;
  Eigen::AlignedBox2d box;
  for (const Sphere& sphere : body.spheres) {
    const Float3 centre = ToFloat3(camera_from_body * sphere.centre);
    const Float2 pixel = Project(lens, centre);
    const Vector2d reach = Vector2d::Constant((sphere.radius + padding) / MetresPerCell(lens, centre));
    box.extend(Vector2d(pixel.x, pixel.y) - reach).extend(Vector2d(pixel.x, pixel.y) + reach);
  }
  int step = 1;
  while (2 * step * depth / camera_.fx < kLargestCellM) step *= 2;
  return WindowBetween(camera_.size, box.min(), box.max(), step);
}

void OutlineFitter::EraseOthers(Mask& mask) const {
  const Covers covers = grids_.CoversOf(others_, grids_.GridOf(mask.window));
  cv::Mat cells(mask.window.height, mask.window.width, CV_8U, mask.cells.data());
  for (const Cover& disc : std::span(covers.discs, covers.count)) {
    cv::circle(cells, cv::Point2f(disc.centre.x, disc.centre.y), cvRound(disc.radius), 0, cv::FILLED);
  }
}

void OutlineFitter::SetMask(const Mask& mask) {
  grid_ = grids_.GridOf(mask.window);
  backend_->SetCovers(grids_.CoversOf(others_, grid_));
  mask_.assign(mask.cells.begin(), mask.cells.end());
  backend_->SetMask(grid_, mask.cells);
}

void OutlineFitter::Render(const PosedBody& body, const Rigid3d& camera_from_body) {
  std::array<Affine, kMaxBones> room;
  backend_->Render(BonesInCamera(body, camera_from_body, room));
}

Fit OutlineFitter::Fitted(const PosedBody& body, const Placement& guess, const SearchRange& range,
                          const PartVectors* velocities, bool heeds_presence) {
  const Rigid3d camera_from_body = camera_.camera_from_stage * guess.StageFromBody();
  Render(body, camera_from_body);
  const double cell_m = MetresPerCell(grid_.lens, ToFloat3(camera_from_body.translation));
  const SearchResult basin = backend_->Search(MakeLattice(camera_from_body.translation, range, cell_m));

  PartSolver solver(body.part_centres, velocities, camera_from_body.rotation, ToVector(basin.translation),
                    {slack_, mask_bias_px_ * camera_from_body.translation.z() / camera_.fx});
  OutlineSums sums;
  for (const float residual_scale : kResidualScalesM) {
    sums = backend_->Accumulate(solver.Offsets(residual_scale));
    const Rigid3d moved{camera_from_body.rotation, camera_from_body.translation + solver.translation()};
    solver.Step(heeds_presence ? Weighted(sums, Presence(body, moved, grid_, mask_)) : sums);
  }

  const Eigen::Matrix3d stage_from_camera = camera_.camera_from_stage.rotation.conjugate().toRotationMatrix();
  const double agreement = Agreement(sums);
  const double doubt = std::pow(kUsualAgreement / std::clamp(agreement, 0.1, kUsualAgreement), 4);
  Evidence heading = solver.TurnEvidence();
  heading.value += guess.heading_rad;
  return {.placement = {guess.centre + stage_from_camera * solver.translation(), guess.heading_rad + solver.turn_rad()},
          .covariance = doubt * stage_from_camera * solver.translation_covariance() * stage_from_camera.transpose(),
          .heading = heading,
          .delay = solver.DelayEvidence(),
          .agreement = agreement};
}

std::vector<std::array<Vector2d, 2>> OutlineFitter::Outline(const PosedBody& body, const Placement& placement) {
  const Window window = WindowAround(body, placement, {});
  if (window.empty()) return {};
  SetOthers({});
  SetMask({window, std::vector<std::uint8_t>(window.width * window.height)});
  Render(body, camera_.camera_from_stage * placement.StageFromBody());

  std::vector<std::array<Vector2d, 2>> segments;
  for (const OutlinePoint& point : backend_->ReadOutline()) {
    const Float2 cell = Project(grid_.lens, point.position);
    const Vector2d middle(cell.x, cell.y);
    const Vector2d half =
        Vector2d(point.normal.y, -point.normal.x) * point.length / MetresPerCell(grid_.lens, point.position) / 2;
    segments.push_back({window.PixelOf(middle - half), window.PixelOf(middle + half)});
  }
  return segments;
}

}  // namespace driftless
