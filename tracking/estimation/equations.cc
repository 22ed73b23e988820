#include "tracking/estimation/equations.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

#include "tracking/estimation/cholesky.h"

namespace driftless {
namespace {

// Holds an unknown of which nothing is said at zero.
constexpr double kLeastInformation = 1e-9;

Gaussian::Matrix InverseOfLower(const Gaussian::Matrix& lower) {
  return Eigen::LLT<Gaussian::Matrix>(lower).solve(Gaussian::Matrix::Identity(lower.rows(), lower.cols()));
}

}  // namespace

void SparseRows::EndRow(double residual, double weight) {
  const double root = std::sqrt(weight);
  std::ranges::transform(slots_, ended_.col(count_).data(),
                         [&](int slot) { return root * std::exchange(slopes_[slot], 0); });
  lengths_[count_] = std::ssize(slots_);
  residuals_[count_++] = root * residual;
}

void Conditional::Recover(Eigen::VectorXd& values) const {
  auto own = values.segment(first_, factor().rows());
  const auto others = values.segment(first_other_, coupling().rows());
  for (Eigen::Index index = 0; index < own.size(); ++index)
    own[index] = right()[index] - coupling().col(index).dot(others);
  factor().transpose().triangularView<Eigen::Upper>().solveInPlace(own);
}

void Conditional::Recover(Eigen::MatrixXd& covariance) const {
  const Eigen::Index count = factor().rows(), others = coupling().rows();
  // All but the covariance are transposed.
  const Eigen::MatrixXd root =
      factor().transpose().triangularView<Eigen::Upper>().solve(Eigen::MatrixXd::Identity(count, count));
  const Eigen::MatrixXd gain = -TimesTransposed(root, coupling());
  const Eigen::MatrixXd mixed = TimesTransposed(gain, covariance.block(first_other_, first_other_, others, others));
  covariance.block(first_other_, first_, others, count) = mixed.transpose();
  covariance.block(first_, first_other_, count, others) = mixed;
  covariance.block(first_, first_, count, count) = TimesTransposed(root, root) + TimesTransposed(gain, mixed);
}

Equations::Equations(Eigen::Index size)
    : values(Eigen::VectorXd::Zero(size)), hessian_(Eigen::MatrixXd::Zero(size, size)), right_(values) {}

void Equations::Fade(double factor) {
  hessian_.triangularView<Eigen::Lower>() *= factor;
  right_ *= factor;
}

void Equations::Clear() {
  hessian_.setZero();
  right_.setZero();
}

void Equations::Accumulate(const Eigen::Ref<const Eigen::MatrixXd>& hessian,
                           const Eigen::Ref<const Eigen::VectorXd>& right, const Slots& slots) {
  for (int column = 0; column < std::ssize(slots); ++column) {
    right_[slots[column]] += right[column];
    for (int row = column; row < std::ssize(slots); ++row)
      hessian_(std::max(slots[row], slots[column]), std::min(slots[row], slots[column])) += hessian(row, column);
  }
}

void Equations::AddRow(double residual, std::span<const Slope> slopes) {
  double target = -residual;
  for (const auto& [slot, value] : slopes) target += value * values[slot];
  for (std::size_t index = 0; index < slopes.size(); ++index) {
    const auto [slot, value] = slopes[index];
    right_[slot] += value * target;
    for (const Slope& other : slopes.subspan(index))
      hessian_(std::max(slot, other.slot), std::min(slot, other.slot)) += value * other.value;
  }
}

void Equations::Add(SparseRows& rows) {
  const Eigen::Map<const Eigen::VectorXi> slots(rows.slots_.data(), std::ssize(rows.slots_));
  auto slopes = rows.ended_.topLeftCorner(slots.size(), rows.count_);
  const Eigen::VectorXd at = values(slots);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(slots.size());
  for (int row = 0; row < rows.count_; ++row) {
    slopes.col(row).tail(slots.size() - rows.lengths_[row]).setZero();
    right += slopes.col(row) * (slopes.col(row).dot(at) - rows.residuals_[row]);
  }
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(slots.size(), slots.size());
  SubtractSquare(slopes, hessian);
  hessian = -hessian;
  Accumulate(hessian, right, slots);
  for (const int slot : slots) rows.is_used_[slot] = 0;
  rows.slots_.clear();
  rows.count_ = 0;
}

void Equations::AddPrior(int slot, double mean, double sigma) {
  hessian_(slot, slot) += 1 / (sigma * sigma);
  right_[slot] += mean / (sigma * sigma);
}

void Equations::AddPrior(const Gaussian& belief, const Slots& slots) {
  const Gaussian::Matrix information = InverseOfLower(belief.covariance);
  Accumulate(information, Gaussian::Vector(information.selfadjointView<Eigen::Lower>() * belief.mean), slots);
}

void Equations::Include(const Equations& other, const Slots& its_slots, const Slots& slots) {
  for (int column = 0; column < slots.size(); ++column) {
    right_[slots[column]] += other.right_[its_slots[column]];
    for (int row = column; row < slots.size(); ++row) {
      hessian_(std::max(slots[row], slots[column]), std::min(slots[row], slots[column])) +=
          other.Entry(its_slots[row], its_slots[column]);
    }
  }
}

void Equations::Eliminate(int first, int count, Conditional& conditional) {
  const Eigen::Index after = size() - first - count;
  const int first_other = first == 0 ? count : 0;
  const Eigen::Index others = (after == 0 ? first : size()) - first_other;
  conditional.first_ = first;
  conditional.first_other_ = first_other;
  Eigen::MatrixXd& panel = conditional.panel_;
  panel.resize(count + others + 1, count);
  panel.topRows(count) = hessian_.block(first, first, count, count);
  panel.diagonal().array() += kLeastInformation;
  auto coupling = panel.middleRows(count, others);
  coupling.topRows(first) = hessian_.block(first, 0, count, first).transpose();
  coupling.middleRows(first, others - first - after).setZero();
  coupling.bottomRows(after) = hessian_.block(first + count, first, after, count);
  panel.bottomRows<1>() = right_.segment(first, count).transpose();
  hessian_.middleRows(first, count).setZero();
  hessian_.middleCols(first, count).setZero();
  right_.segment(first, count).setZero();

  FactorPanel(panel);
  SubtractSquare(coupling, hessian_.block(first_other, first_other, others, others));
  right_.segment(first_other, others).noalias() -= coupling * conditional.right();
}

std::pair<Gaussian::Matrix, Gaussian::Vector> Equations::Extract(const Slots& slots) const {
  const auto count = std::ssize(slots);
  Gaussian::Matrix information(count, count);
  for (int column = 0; column < count; ++column) {
    for (int row = 0; row < count; ++row) information(row, column) = Entry(slots[row], slots[column]);
  }
  return {information, right_(FewSlots(slots))};
}

void Equations::Solve(const Slots& slots, Gaussian& solution) const {
  const auto [information, right] = Extract(slots);
  const Eigen::LLT<Gaussian::Matrix> cholesky(information);
  solution.mean = cholesky.solve(right);
  solution.covariance = cholesky.solve(Gaussian::Matrix::Identity(right.size(), right.size()));
}

}  // namespace driftless
