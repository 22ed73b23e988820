#pragma once

#include "tracking/body/body.h"
#include "tracking/cues.h"

namespace driftless {

// What is believed of the corrections before any view.
struct Belief {
  Corrections mean;
  Eigen::VectorXd sigmas;          // Zero fixes a correction at its mean.
  std::optional<double> height_m;  // As measured.
};

// Of an unknown adult in a freshly calibrated suit.
Belief UsualBelief(const Body& body, const Cues& cues, bool is_offset_given);

}  // namespace driftless
