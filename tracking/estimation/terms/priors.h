#pragma once

#include "tracking/estimation/belief.h"
#include "tracking/estimation/terms/term.h"

namespace driftless {

// Of a moment that nothing ties to an earlier one.
void AddStart(MomentBlock moment, double roughness, Equations& equations);

// Of the corrections from `first` on, whose first is in `first_slot`. They count `firmness` times.
void AddBelief(const Belief& belief, int first, int count, int first_slot, double firmness, Equations& equations);

// The views tell only proportions, so a measured height settles the size of all else. Without one, the skeleton's
// does: its bones may be some per cent off each, but it was made for a height.
class HeightPrior {
 public:
  HeightPrior(Body body, const Belief& belief);

  void Add(int first_slot, double firmness, Equations& equations) const;

 private:
  Eigen::VectorXd slopes_;  // By the corrections before the mountings.
  double target_m_ = 0;     // For their sum.
  double sigma_m_;
};

}  // namespace driftless
