#pragma once

#include <Eigen/Core>
#include <array>
#include <span>
#include <vector>

#include "tracking/estimation/unknowns.h"

namespace driftless {

// Unknowns are known by their slots in a set of equations.
using Slots = Eigen::Ref<const Eigen::VectorXi>;
using FewSlots = Eigen::Matrix<int, Eigen::Dynamic, 1, 0, 2 * MomentAt::kSize + SharedSize(kMostCameras)>;

// Of runs, each a first slot and a count.
template <typename List = FewSlots>
List SlotsOf(std::initializer_list<std::pair<int, int>> runs) {
  List slots;
  for (const auto& [first, count] : runs) {
    slots.conservativeResize(slots.size() + count);
    slots.tail(count).setLinSpaced(first, first + count - 1);
  }
  return slots;
}

// What is believed of a moment's unknowns, and then the shared ones.
struct Gaussian {
  static constexpr int kMostSize = MomentAt::kSize + SharedSize(kMostCameras);
  using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, kMostSize>;
  using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, kMostSize, kMostSize>;

  static constexpr int kActor = MomentAt::kSize;
  static constexpr int CameraSlot(int camera) { return kActor + CameraInShared(camera); }

  auto shared() const { return mean.tail(mean.size() - kActor); }

  Vector mean;
  Matrix covariance;
};

// Residuals in sigmas that share a few of many unknowns, and are summed together. One is derived at a time.
class SparseRows {
 public:
  static constexpr int kMostRows = 64;

  explicit SparseRows(Eigen::Index size) : slopes_(Eigen::VectorXd::Zero(size)), is_used_(size) {}

  void Add(int slot, double slope) {
    if (is_used_[slot] == 0) slots_.push_back(slot);
    is_used_[slot] = 1;
    slopes_[slot] += slope;
  }
  template <int Size>
  void Add(int first_slot, const Eigen::Vector<double, Size>& slopes) {
    for (int index = 0; index < Size; ++index) Add(first_slot + index, slopes[index]);
  }
  const Eigen::VectorXd& slopes() const { return slopes_; }
  void EndRow(double residual, double weight);
  bool is_full() const { return count_ == kMostRows; }

 private:
  friend class Equations;

  Eigen::VectorXd slopes_;
  std::vector<std::uint8_t> is_used_;
  std::vector<int> slots_;
  // A column for each row that has ended, with the slots that had been used by then.
  Eigen::MatrixXd ended_{slopes_.size(), kMostRows};
  std::array<double, kMostRows> residuals_;
  std::array<Eigen::Index, kMostRows> lengths_;
  int count_ = 0;
};

// What eliminated unknowns are, once the others are known.
class Conditional {
 public:
  void Recover(Eigen::VectorXd& values) const;
  void Recover(Eigen::MatrixXd& covariance) const;

 private:
  friend class Equations;

  // Cholesky's factor of their own block, and the rest of their equations, divided by it and transposed.
  auto factor() const { return panel_.topRows(panel_.cols()); }
  auto coupling() const { return panel_.middleRows(panel_.cols(), panel_.rows() - panel_.cols() - 1); }
  auto right() const { return panel_.row(panel_.rows() - 1).transpose(); }

  int first_ = 0, first_other_ = 0;
  Eigen::MatrixXd panel_;
};

// Dense normal equations. They are in the unknowns themselves, not in steps, so they stay true as `values` move on.
class Equations {
 public:
  explicit Equations(Eigen::Index size);

  Eigen::Index size() const { return values.size(); }
  // Forgets the share 1 - `factor` of all evidence.
  void Fade(double factor);
  void Clear();

  // Residuals in sigmas, with their Jacobian at `values`.
  template <int Rows, int Columns>
  void Add(const Eigen::Vector<double, Rows>& residuals, const Eigen::Matrix<double, Rows, Columns>& jacobian,
           const Eigen::Vector<int, Columns>& slots) {
    for (int row = 0; row < Rows; ++row) {
      // Most of a term's residuals touch few of its unknowns.
      std::array<Slope, Columns> slopes;
      std::size_t count = 0;
      for (int column = 0; column < Columns; ++column) {
        slopes[count] = {slots[column], jacobian(row, column)};
        count += jacobian(row, column) != 0 ? 1 : 0;
      }
      AddRow(residuals[row], std::span(slopes).first(count));
    }
  }
  // Leaves the rows empty.
  void Add(SparseRows& rows);
  void AddPrior(int slot, double mean, double sigma);
  void AddPrior(const Gaussian& belief, const Slots& slots);
  void Include(const Equations& other, const Slots& its_slots, const Slots& slots);

  // Leaves what the unknowns in these slots say of the others, and the slots free. It costs least at either end.
  void Eliminate(int first, int count, Conditional& conditional);
  // These two are for a few unknowns that nothing couples to any other.
  std::pair<Gaussian::Matrix, Gaussian::Vector> Extract(const Slots& slots) const;
  void Solve(const Slots& slots, Gaussian& solution) const;
  double Entry(int slot, int other) const { return hessian_(std::max(slot, other), std::min(slot, other)); }

  Eigen::VectorXd values;  // Where terms are linearised.

 private:
  struct Slope {
    int slot;
    double value;
  };

  void AddRow(double residual, std::span<const Slope> slopes);
  void Accumulate(const Eigen::Ref<const Eigen::MatrixXd>& hessian, const Eigen::Ref<const Eigen::VectorXd>& right,
                  const Slots& slots);

  Eigen::MatrixXd hessian_;  // The lower triangle.
  Eigen::VectorXd right_;
};

}  // namespace driftless
