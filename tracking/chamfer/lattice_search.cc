#include "tracking/chamfer/lattice_search.h"

#include <algorithm>

#include "cuda/contract/formulas.h"
#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/chamfer/lattice_search.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kMaxVectorBytes / 4>;
using Vector = hn::Vec<Floats>;

HWY_INLINE Vector All(float value) { return hn::Set(Floats(), value); }

HWY_INLINE Vector Cubic(Vector r2, float a, float b, float c) {
  return hn::MulAdd(r2, hn::MulAdd(r2, hn::MulAdd(r2, All(c), All(b)), All(a)), All(1));
}

HWY_INLINE Vector Nearest(const Grid& grid, const float* field, Vector column, Vector row, hn::Mask<Floats> on_grid) {
  const hn::RebindToSigned<Floats> integers;
  const auto whole_column = hn::ConvertTo(integers, hn::IfThenElseZero(on_grid, hn::Add(column, All(0.5F))));
  const auto whole_row = hn::ConvertTo(integers, hn::IfThenElseZero(on_grid, hn::Add(row, All(0.5F))));
  return hn::GatherIndex(Floats(), field, hn::Add(hn::Mul(whole_row, hn::Set(integers, grid.width)), whole_column));
}

// Project() and PointCost() of formulas.h, for the points from `first` on.
HWY_INLINE Vector PointCosts(const Grid& grid, const float* field, const OutlineColumns& points, int first,
                             Float3 translation, float truncation) {
  const Floats d;
  const Lens& lens = grid.lens;
  const Vector depth = hn::Max(hn::Add(hn::LoadU(d, &points.z[first]), All(translation.z)), All(kNearestDepth));
  const Vector inverse_depth = hn::Div(All(1), depth);
  const Vector x = hn::Mul(hn::Add(hn::LoadU(d, &points.x[first]), All(translation.x)), inverse_depth);
  const Vector y = hn::Mul(hn::Add(hn::LoadU(d, &points.y[first]), All(translation.y)), inverse_depth);
  const Vector r2 = hn::Min(hn::MulAdd(x, x, hn::Mul(y, y)), All(lens.max_radius_squared));
  const Vector radial = hn::Div(Cubic(r2, lens.k1, lens.k2, lens.k3), Cubic(r2, lens.k4, lens.k5, lens.k6));
  const Vector scale = hn::MulAdd(All(2 * lens.p1), y, hn::MulAdd(All(2 * lens.p2), x, radial));
  const Vector column = hn::MulAdd(All(lens.fx), hn::MulAdd(x, scale, hn::Mul(All(lens.p2), r2)), All(lens.cx));
  const Vector row = hn::MulAdd(All(lens.fy), hn::MulAdd(y, scale, hn::Mul(All(lens.p1), r2)), All(lens.cy));

  constexpr float kBorder = 2 * kProbeReach;
  const auto on_grid = hn::And(hn::Ge(hn::Min(column, row), All(kBorder)),
                               hn::And(hn::Lt(column, All(static_cast<float>(grid.width - 1) - kBorder)),
                                       hn::Lt(row, All(static_cast<float>(grid.height - 1) - kBorder))));
  const Vector dx = hn::Mul(hn::LoadU(d, &points.normal_x[first]), All(kProbeReach));
  const Vector dy = hn::Mul(hn::LoadU(d, &points.normal_y[first]), All(kProbeReach));
  const Vector outer = Nearest(grid, field, hn::Add(column, dx), hn::Add(row, dy), on_grid);
  const Vector inner = Nearest(grid, field, hn::Sub(column, dx), hn::Sub(row, dy), on_grid);

  const Vector miss = hn::Mul(hn::Abs(hn::Add(outer, inner)), hn::Mul(depth, All(0.5F / (lens.fx * truncation))));
  const Vector misalignment = hn::Max(hn::NegMulAdd(hn::Sub(outer, inner), All(0.5F / kProbeReach), All(1)), All(0));
  const Vector cost = hn::Min(hn::MulAdd(All(kMisalignmentCost), misalignment, miss), All(1));
  return hn::IfThenElse(on_grid, cost, All(kOffGridCost));
}

// Points can only add to a cost, so it is left unfinished once it is over the bound.
HWY_INLINE float CostUpTo(float bound, const Grid& grid, const float* field, const OutlineColumns& points, int count,
                          float length, const Candidate& candidate, float truncation) {
  constexpr int kPointsBetweenLooks = 32;
  const Floats d;
  Vector sum = hn::Zero(d);
  float cost = CandidateCost(candidate, 0, length);
  for (int first = 0; first < count && !(cost > bound);) {
    for (const int end = std::min(first + kPointsBetweenLooks, count); first < end; first += hn::Lanes(d)) {
      sum = hn::MulAdd(PointCosts(grid, field, points, first, candidate.translation, truncation),
                       hn::LoadU(d, &points.length[first]), sum);
    }
    cost = CandidateCost(candidate, hn::GetLane(hn::SumOfLanes(d, sum)), length);
  }
  return cost;
}

}  // namespace

SearchResult BestCandidate(const Grid& grid, const float* field, const OutlineColumns& points, int count, float length,
                           const Lattice& lattice) {
  // Outwards from the middle, where the best is likely to be, so that the bound is soon tight.
  const int middle = CandidateCount(lattice) / 2;
  Score best = WorstScore();
  for (int turn = 0; turn <= 2 * middle; ++turn) {
    const int index = middle + (turn % 2 == 0 ? turn / 2 : -1 - turn / 2);
    const Candidate candidate = CandidateAt(lattice, index);
    best =
        Better(best, {CostUpTo(best.cost, grid, field, points, count, length, candidate, lattice.truncation), index});
  }
  return ResultOf(lattice, best);
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(BestCandidate);

void LatticeSearch::Reserve(std::size_t max_points) {
  for (auto* column : {&points_.x, &points_.y, &points_.z, &points_.normal_x, &points_.normal_y, &points_.length}) {
    column->resize(std::max(column->size(), max_points + kMaxVectorBytes));
  }
}

SearchResult LatticeSearch::Run(const Grid& grid, const float* field, std::span<const OutlinePoint> outline,
                                const Lattice& lattice) {
  float length = 0;
  for (const OutlinePoint& point : outline) length += point.length;
  // The long points come first, as they tell soonest that a candidate is too dear.
  const auto count = static_cast<int>(outline.size());
  int front = 0, back = count;
  for (const OutlinePoint& point : outline) {
    const int at = point.length * static_cast<float>(count) > length ? front++ : --back;
    points_.x[at] = point.position.x;
    points_.y[at] = point.position.y;
    points_.z[at] = point.position.z;
    points_.normal_x[at] = point.normal.x;
    points_.normal_y[at] = point.normal.y;
    points_.length[at] = point.length;
  }
  std::fill_n(points_.length.begin() + count, kMaxVectorBytes, 0.0F);
  return HWY_DYNAMIC_DISPATCH(BestCandidate)(grid, field, points_, count, length, lattice);
}

}  // namespace driftless
#endif
