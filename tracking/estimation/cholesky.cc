#include "tracking/estimation/cholesky.h"

#include <cmath>

#include "tracking/simd.h"

#define HWY_DISABLED_TARGETS DRIFTLESS_SCALABLE_TARGETS
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/estimation/cholesky.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Eigen::Index;

constexpr int kTileColumns = 4;

// The first `depth` columns of `factor`, times their transpose, are to come off `target`. Both have `rows`.
struct Update {
  const double* factor;
  Index factor_stride, depth, rows;
  double* target;
  Index target_stride;
  bool is_triangle = true;  // Else all of the target is changed, and the transpose may be of another matrix.
  const double* other = factor;
  Index other_stride = factor_stride;
};

template <int kVectors, int kColumns, typename Tag>
HWY_INLINE void SubtractTile(Tag tag, const Update& update, Index row, Index column) {
  constexpr int kLanes = hn::MaxLanes(Tag());
  hn::Vec<Tag> sums[kColumns][kVectors];
  for (auto& across : sums) {
    for (auto& sum : across) sum = hn::Zero(tag);
  }
  const double *factor = update.factor, *other = update.other;
  for (Index step = 0; step < update.depth; ++step, factor += update.factor_stride, other += update.other_stride) {
    hn::Vec<Tag> rows[kVectors];
    for (int down = 0; down < kVectors; ++down) rows[down] = hn::LoadU(tag, factor + row + down * kLanes);
    for (int across = 0; across < kColumns; ++across) {
      const auto entry = hn::Set(tag, other[column + across]);
      for (int down = 0; down < kVectors; ++down)
        sums[across][down] = hn::MulAdd(rows[down], entry, sums[across][down]);
    }
  }
  for (int across = 0; across < kColumns; ++across) {
    double* entries = update.target + (column + across) * update.target_stride + row;
    for (int down = 0; down < kVectors; ++down, entries += kLanes)
      hn::StoreU(hn::Sub(hn::LoadU(tag, entries), sums[across][down]), tag, entries);
  }
}

// From the last row up, so that what a vector has to spare lies above the diagonal.
template <int kColumns>
void SubtractColumns(const Update& update, Index column) {
  constexpr hn::ScalableTag<double> kWide;
  constexpr Index kLanes = hn::MaxLanes(kWide);
  const Index first = update.is_triangle ? column : 0;
  Index end = update.rows;
  for (; end >= first + 3 * kLanes; end -= 3 * kLanes)
    SubtractTile<3, kColumns>(kWide, update, end - 3 * kLanes, column);
  for (; end > first && end >= kLanes; end -= kLanes) SubtractTile<1, kColumns>(kWide, update, end - kLanes, column);
  for (; end > first; --end) SubtractTile<1, kColumns>(hn::CappedTag<double, 1>(), update, end - 1, column);
}

// Returns how many columns it has done.
Index SubtractNextColumns(const Update& update, Index column, Index end) {
  const bool is_whole = column + kTileColumns <= end;
  (is_whole ? SubtractColumns<kTileColumns> : SubtractColumns<1>)(update, column);
  return is_whole ? kTileColumns : 1;
}

}  // namespace

void SubtractTiles(const double* factor, Index factor_stride, Index size, Index depth, double* lower, Index stride) {
  const Update update{factor, factor_stride, depth, size, lower, stride};
  for (Index column = 0; column < size;) column += SubtractNextColumns(update, column, size);
}

void SubtractProduct(const Eigen::Ref<const Eigen::MatrixXd>& left, const Eigen::Ref<const Eigen::MatrixXd>& right,
                     Eigen::MatrixXd& target) {
  const Update update{left.data(), left.outerStride(), left.cols(),        left.rows(), target.data(), target.rows(),
                      false,       right.data(),       right.outerStride()};
  for (Index column = 0; column < target.cols();) column += SubtractNextColumns(update, column, target.cols());
}

void FactorTiles(double* panel, Index rows, Index columns) {
  for (Index first = 0, end = 0; first < columns; first = end) {
    end += SubtractNextColumns({panel, rows, first, rows, panel, rows}, first, columns);
    for (Index column = first; column < end; ++column) {
      if (column > first) SubtractColumns<1>({panel + first * rows, rows, column - first, rows, panel, rows}, column);
      double* const entries = panel + column * rows;
      const double scale = entries[column] > 0 ? 1 / std::sqrt(entries[column]) : 0;
      for (Index row = column; row < rows; ++row) entries[row] *= scale;
      if (scale == 0) entries[column] = 1;
    }
  }
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(FactorTiles);
HWY_EXPORT(SubtractProduct);
HWY_EXPORT(SubtractTiles);

void FactorPanel(Eigen::MatrixXd& panel) {
  HWY_DYNAMIC_DISPATCH(FactorTiles)(panel.data(), panel.rows(), panel.cols());
}

void SubtractSquare(const Eigen::Ref<const Eigen::MatrixXd>& factor, Eigen::Ref<Eigen::MatrixXd> lower) {
  HWY_DYNAMIC_DISPATCH(SubtractTiles)
  (factor.data(), factor.outerStride(), factor.rows(), factor.cols(), lower.data(), lower.outerStride());
}

Eigen::MatrixXd TimesTransposed(const Eigen::Ref<const Eigen::MatrixXd>& left,
                                const Eigen::Ref<const Eigen::MatrixXd>& right) {
  Eigen::MatrixXd product = Eigen::MatrixXd::Zero(left.rows(), right.rows());
  HWY_DYNAMIC_DISPATCH(SubtractProduct)(left, right, product);
  product = -product;
  return product;
}

}  // namespace driftless
#endif
