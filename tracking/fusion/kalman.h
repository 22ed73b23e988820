#pragma once

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <vector>

namespace driftless {

using Scalar = Eigen::Matrix<double, 1, 1>;

template <int Size>
struct Gaussian {
  using Vector = Eigen::Matrix<double, Size, 1>;
  using Matrix = Eigen::Matrix<double, Size, Size>;

  template <int Rows>
  void Observe(const Eigen::Matrix<double, Rows, Size>& observation, const Eigen::Matrix<double, Rows, 1>& value,
               const Eigen::Matrix<double, Rows, Rows>& noise) {
    const Eigen::Matrix<double, Size, Rows> cross = covariance.lazyProduct(observation.transpose());
    const Eigen::Matrix<double, Size, Rows> gain = cross * (observation.lazyProduct(cross) + noise).inverse();
    mean += gain * (value - observation * mean);
    const Matrix reduced = covariance - gain.lazyProduct(cross.transpose());
    covariance = (reduced + reduced.transpose()) / 2;
  }

  Vector mean = Vector::Zero();
  Matrix covariance = Matrix::Zero();
};

// The Rauch-Tung-Striebel smoother. It records a filter's run, and then corrects each step by the later ones.
template <int Size>
class Smoother {
 public:
  using State = Gaussian<Size>;

  // `predicted` came of the last step by `transition`, and has seen no measurement yet.
  void AddPrediction(const typename State::Matrix& transition, const State& predicted) {
    State& last = steps_.back();
    const typename State::Matrix carried = transition * last.covariance;
    const typename State::Matrix& gain = gains_.emplace_back(predicted.covariance.ldlt().solve(carried).transpose());
    last.mean -= gain * predicted.mean;
    last.covariance -= gain * carried;
  }
  void AddStep(const State& filtered) { steps_.push_back(filtered); }

  std::vector<State> Finish() && {
    for (std::size_t index = gains_.size(); index-- > 0;) {
      steps_[index].mean += gains_[index] * steps_[index + 1].mean;
      steps_[index].covariance += gains_[index] * steps_[index + 1].covariance * gains_[index].transpose();
    }
    return std::move(steps_);
  }

 private:
  std::vector<State> steps_;
  std::vector<typename State::Matrix> gains_;
};

}  // namespace driftless
