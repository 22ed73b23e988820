#include "tracking/estimation/terms/priors.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr double kFixedSigma = 1e-7;
constexpr double kPinnedHeightM = 0.001;  // The tape's own error is the scale's.

// An unknown that is usually zero, to within `sigma`.
struct Expectation {
  int index;
  double sigma, loose_sigma;
  double odds_against;
};

// Returns the logarithm of how much likelier that makes the evidence.
double Impose(const Expectation& expectation, Gaussian& estimate) {
  const Gaussian::Vector column = estimate.covariance.col(expectation.index);
  const double miss = estimate.mean[expectation.index],
               variance = column[expectation.index] + Squared(expectation.sigma);
  estimate.mean -= column * (miss / variance);
  estimate.covariance -= column * column.transpose() / variance;
  return (std::log((Squared(expectation.loose_sigma) + Squared(expectation.sigma)) / variance) -
          Squared(miss) / variance) /
         2;
}

}  // namespace

void AddStart(MomentBlock moment, double roughness, Equations& equations) {
  constexpr double kAnywhereM = 30, kAnySpeed = 1, kAnySlip = 0.3;
  for (int axis = 0; axis < 3; ++axis) {
    const int centre = moment.slot + MomentAt::kCentre + axis;
    equations.AddPrior(centre, equations.values[centre], kAnywhereM);
    equations.AddPrior(moment.slot + MomentAt::kVelocity + axis, 0, kAnySpeed);
    equations.AddPrior(moment.slot + MomentAt::kSlip + axis, 0, kAnySlip);
  }
  const int heading = moment.slot + MomentAt::kHeading;
  equations.AddPrior(heading, equations.values[heading], kNoise.first_heading_rad);
  equations.AddPrior(moment.slot + MomentAt::kHeadingDrift, 0, kNoise.heading_drift_rad_per_s);
  equations.AddPrior(moment.slot + MomentAt::kDepthError, 0, kNoise.depth_error_share);
  equations.AddPrior(moment.slot + MomentAt::kFitOffset, 0,
                     std::lerp(kNoise.fit_offset_wander_share, kNoise.first_fit_offset_share, roughness));
}

void AddBelief(const Belief& belief, int first, int count, int first_slot, double firmness, Equations& equations) {
  for (int index = first; index < first + count; ++index) {
    // The actor's scale is among the shared unknowns, and the body stays at its own size.
    const double sigma = index == Corrections::kScale ? 0 : belief.sigmas[index] / std::sqrt(firmness);
    equations.AddPrior(first_slot + index - first, belief.mean.values[index], std::max(sigma, kFixedSigma));
  }
}

HeightPrior::HeightPrior(Body body, const Belief& belief)
    : sigma_m_(belief.height_m ? kPinnedHeightM : kNoise.skeleton_height_m) {
  const auto height_m = [&](const Corrections& corrections) {
    body.Reshape(corrections);
    return body.HeightM(corrections);
  };
  const double believed_m = height_m(belief.mean);
  slopes_.setZero(belief.mean.MountingAt(0));
  for (int index = belief.height_m ? Corrections::kGirth : Corrections::kFirstStretch; index < slopes_.size();
       ++index) {
    Corrections changed = belief.mean;
    changed.values[index] += belief.sigmas[index];
    if (belief.sigmas[index] > 0) slopes_[index] = (height_m(changed) - believed_m) / belief.sigmas[index];
  }
  target_m_ = slopes_.dot(belief.mean.values.head(slopes_.size())) + belief.height_m.value_or(believed_m) - believed_m;
}

void HeightPrior::Add(int first_slot, double firmness, Equations& equations) const {
  SparseRow row(equations.size());
  for (int index = 0; index < slopes_.size(); ++index) row.Add(first_slot + index, slopes_[index]);
  equations.Add(row.slopes().dot(equations.values) - target_m_, row, firmness / Squared(sigma_m_));
}

void AddLoosePriors(int first_shared_slot, int cameras, Equations& equations) {
  equations.AddPrior(first_shared_slot + ActorAt::kScale, 0, kNoise.wrong_size_share);
  equations.AddPrior(first_shared_slot + ActorAt::kFloor, kNoise.usual_floor_level_m, kNoise.floor_level_m);
  for (int camera = 0; camera < cameras; ++camera) {
    const int first = first_shared_slot + CameraInShared(camera);
    for (int axis = 0; axis < 3; ++axis) {
      equations.AddPrior(first + CameraAt::kShift + axis, 0,
                         axis == 1 ? kNoise.raised_camera_m : kNoise.camera_shift_m);
      equations.AddPrior(first + CameraAt::kTurn + axis, 0, kNoise.camera_turn_rad);
    }
    equations.AddPrior(first + CameraAt::kZoom, 0, kNoise.camera_zoom_share);
  }
}

void NarrowToUsual(const Belief& belief, Gaussian& estimate) {
  std::vector<Expectation> expectations = {{Gaussian::kActor + ActorAt::kScale, belief.sigmas[Corrections::kScale],
                                            kNoise.wrong_size_share, belief.height_m ? 0 : kNoise.wrong_size_odds}};
  for (int first = Gaussian::CameraSlot(0); first < estimate.mean.size(); first += CameraAt::kSize) {
    expectations.push_back(
        {first + CameraAt::kShift + 1, kNoise.camera_shift_m, kNoise.raised_camera_m, kNoise.raised_camera_odds});
  }
  // In the last case, none fails.
  std::vector<Gaussian> cases(expectations.size() + 1, estimate);
  Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(std::ssize(cases));
  for (int failing = 0; failing < weights.size(); ++failing) {
    for (int index = 0; index < std::ssize(expectations); ++index) {
      const Expectation& expectation = expectations[index];
      weights[failing] += index == failing ? std::log(expectation.odds_against) : Impose(expectation, cases[failing]);
    }
  }
  weights = (weights - weights.maxCoeff()).unaryExpr([](double logarithm) { return std::exp(logarithm); }).eval();
  weights /= weights.sum();
  estimate.mean.setZero();
  estimate.covariance.setZero();
  for (int index = 0; index < weights.size(); ++index) estimate.mean += weights[index] * cases[index].mean;
  for (int index = 0; index < weights.size(); ++index) {
    const Gaussian::Vector away = cases[index].mean - estimate.mean;
    estimate.covariance += weights[index] * (cases[index].covariance + away * away.transpose());
  }
}

}  // namespace driftless
