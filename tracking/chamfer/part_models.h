#pragma once

// What the unknowns and the parts of a fit mean for a body: cuda/contract/fit.h has the fit itself.

#include <Eigen/Geometry>
#include <array>

#include "cuda/contract/fit.h"
#include "tracking/body/body.h"

namespace driftless {

using PartVectors = std::array<Eigen::Vector3d, kPartCount>;

// The unknown after the translation: the body's turn about the vertical in radians.
inline constexpr int kTurnUnknown = 3;

// A measurement that may say nothing.
struct Evidence {
  double value = 0;
  double information = 0;  // The inverse of its variance.
};

struct PartPriors {
  double slack = 1;     // Scales how far the parts may be off.
  double margin_m = 0;  // By which every part is expected to look too thick.
};

// Sets the terms' parts and priors. `centres` are in the body frame.
void ModelParts(const PartVectors& centres, const Eigen::Quaterniond& camera_from_body, PartPriors priors,
                FitTerms& terms);

void PlaceProbes(const PosedBody& posed, const Rigid3d& camera_from_body, Probes& probes);

// What the picture alone says of the turn.
Evidence TurnWithoutPrior(const Estimate& estimate);

}  // namespace driftless
