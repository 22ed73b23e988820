#include "tracking/chamfer/outline_fitter.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cuda/contract/fit_formulas.h"
#include "tracking/chamfer/body_mesh.h"
#include "tracking/chamfer/float3.h"

namespace driftless {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// Cells are between half of this and this on the body, unless pixels are larger.
constexpr double kLargestCellM = 0.009;
// Room around the body for loose clothes and for limbs that the suit misplaces.
constexpr double kWindowPaddingM = 0.1;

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
  const double across_step = std::max(range.across_step_m, range.across_m / kMaxAcrossReach);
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

void FitBatch::Add(FitJob& job, ChamferBackend& backend) {
  if (count_ == 0) backend_ = &backend;
  jobs_[count_++] = &job;
  if (count_ == jobs_.size()) Run();
}

void FitBatch::Run() {
  if (count_ > 0) backend_->Fit(std::span(jobs_).first(std::exchange(count_, 0)));
}

OutlineFitter::OutlineFitter(const Camera& camera, const Body& body, std::unique_ptr<ChamferBackend> backend)
    : grids_(camera), backend_(std::move(backend)) {
  others_.reserve(kMaxCovers);
  SetBody(body, 1);
}

void OutlineFitter::SetBody(const Body& body, double slack) {
  UpdateMesh(body, mesh_);
  mask_bias_px_ = body.mask_bias_px();
  slack_ = slack;
}

Window OutlineFitter::WindowAround(const PosedBody& body, const Placement& guess, const SearchRange& range) const {
  const Rigid3d camera_from_body = camera().camera_from_stage * guess.StageFromBody();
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
  while ((range.is_rough ? 1 : 2) * step * depth / camera().fx < kLargestCellM) step *= 2;
  return WindowBetween(camera().size, box.min(), box.max(), step);
}

void OutlineFitter::Plan(const PosedBody& body, const Placement& guess, const SearchRange& range, FitTask& task) const {
  task.guess = guess;
  task.job.mesh = &mesh_;
  task.job.mask = task.mask.cells;
  const Rigid3d camera_from_body = camera().camera_from_stage * guess.StageFromBody();
  const Vector3d& centre = camera_from_body.translation;
  FitTerms& terms = task.job.terms;
  terms.grid = grids_.GridOf(task.mask.window);
  terms.covers = grids_.CoversOf(others_, terms.grid);
  terms.bone_count = static_cast<int>(BonesInCamera(body, camera_from_body, terms.camera_from_rest).size());
  terms.lattice = MakeLattice(centre, range, MetresPerCell(terms.grid.lens, ToFloat3(centre)));
  const std::span scales_m =
      std::span(kResidualScalesM).subspan(range.is_rough ? 1 : 0, range.is_rough ? 3 : kResidualScalesM.size());
  terms.step_count = static_cast<int>(scales_m.size());
  std::ranges::copy(scales_m, terms.residual_scales);
  ModelParts(body.part_centres, camera_from_body.rotation, {slack_, mask_bias_px_ * centre.z() / camera().fx}, terms);
}

void OutlineFitter::PlanToFollow(const PosedBody& body, const Placement& guess, const SearchRange& range,
                                 const std::optional<Shot>& shot, FitTask& task, FitBatch& batch) {
  Plan(body, guess, range, task);
  PlaceProbes(body, camera().camera_from_stage * guess.StageFromBody(), task.job.terms.probes);
  task.job.shot = shot;
  batch.Add(task.job, *backend_);
}

Fit OutlineFitter::Solve(const PosedBody& body, const Placement& guess, const SearchRange& range, const Shot& shot,
                         FitTask& task) {
  Plan(body, guess, range, task);
  task.job.terms.probes = {};
  task.job.shot = shot;
  backend_->Fit(std::array{&task.job});
  return Conclude(task);
}

Fit OutlineFitter::Conclude(const FitTask& task) const {
  const Estimate& estimate = task.job.result.estimate;
  const Eigen::Map<const Eigen::Matrix<double, kUnknowns, 1>> unknowns(&estimate.unknowns.at[0][0]);
  const Eigen::Map<const Eigen::Matrix<double, kUnknowns, kUnknowns>> covariance(&estimate.covariance.at[0][0]);
  const Eigen::Matrix3d stage_from_camera = camera().camera_from_stage.rotation.conjugate().toRotationMatrix();
  const double agreement = Agreement(task.job.result.sums);
  const double doubt = std::pow(kUsualAgreement / std::clamp(agreement, 0.1, kUsualAgreement), 4);
  Evidence heading = TurnWithoutPrior(estimate);
  heading.value += task.guess.heading_rad;
  return {.placement = {task.guess.centre + stage_from_camera * unknowns.head<3>(),
                        task.guess.heading_rad + unknowns[kTurnUnknown]},
          .covariance = doubt * stage_from_camera * covariance.topLeftCorner<3, 3>() * stage_from_camera.transpose(),
          .heading = heading,
          .agreement = agreement};
}

std::vector<std::array<Vector2d, 2>> OutlineFitter::Outline(const PosedBody& body, const Placement& placement) {
  const Window window = WindowAround(body, placement, {});
  if (window.empty()) return {};
  const Grid grid = grids_.GridOf(window);
  std::array<Affine, kMaxBones> room;
  backend_->SetMesh(mesh_);
  backend_->SetCovers({});
  backend_->SetMask(grid, std::vector<std::uint8_t>(window.width * window.height));
  backend_->Render(BonesInCamera(body, camera().camera_from_stage * placement.StageFromBody(), room));

  std::vector<std::array<Vector2d, 2>> segments;
  for (const OutlinePoint& point : backend_->ReadOutline()) {
    const Float2 cell = Project(grid.lens, point.position);
    const Vector2d middle(cell.x, cell.y);
    const Vector2d half =
        Vector2d(point.normal.y, -point.normal.x) * point.length / MetresPerCell(grid.lens, point.position) / 2;
    segments.push_back({window.PixelOf(middle - half), window.PixelOf(middle + half)});
  }
  return segments;
}

}  // namespace driftless
