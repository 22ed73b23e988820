#pragma once

#include "tracking/learning/belief.h"
#include "tracking/learning/view_equations.h"

namespace driftless {

// Learns the corrections, but for the scale, from views spread over one epoch of the suit. It keeps a bounded number,
// each with the equations of its last linearisation, so live it improves a little with every view, and offline it is
// iterated.
class SelfCalibrator {
 public:
  SelfCalibrator(Body body, const Camera& camera, const Belief& belief);

  // Where the next linearisations begin.
  void StartFrom(const Corrections& corrections);
  // Whether a view of this time would be far enough from the last, and fits well enough to be the actor.
  bool Wants(SuitTime time, double agreement) const;
  // The placement is that of the centre of mass in `posed`. Times must increase.
  void Add(KeyView view, const PosedBody& posed);
  // Linearises the newest view and the stalest other, and solves.
  void Improve();
  // Linearises all views and solves, until little changes.
  void Converge();

  // The views since `time` showed someone else, or the body turned the wrong way.
  void ForgetViewsSince(SuitTime time);
  // Those before `time` may be out of date. What they taught goes at the next solution.
  void ForgetViewsBefore(SuitTime time);
  // The body and the clock are kept, and the mountings learnt anew.
  void BeginEpoch();

  const Corrections& corrections() const { return corrections_; }
  Eigen::VectorXd Sigmas() const;
  // How far the body's parts may still be off, beside 1 for an uncorrected suit.
  double Slack() const;

 private:
  struct Entry {
    KeyView view;
    double weight = 0;
    std::optional<ViewEquations> equations;
    long linearised_at = 0;
  };

  void PinHeight(double height_m);
  void Count(const Entry& entry, double sign);
  void Linearise(Entry& entry, double residual_scale_m);
  std::array<double, kPartCount> PartWeights() const;
  void ThinOut();
  Eigen::MatrixXd Information() const;
  void Solve();

  Body body_;
  Corrections corrections_;
  ViewLineariser lineariser_;
  Belief belief_;
  std::vector<Entry> entries_;
  long linearisations_ = 0;
  double total_weight_ = 0;
  std::array<double, kPartCount> presence_{};
  // The views' sums, and what came before them. The latter is in sigmas from the belief's mean.
  Eigen::MatrixXd hessian_, prior_hessian_;
  Eigen::VectorXd right_, prior_right_;
};

}  // namespace driftless
