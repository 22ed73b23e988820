#pragma once

// A Gauss-Newton step: EliminatePart() for each part, StepUnknowns() once, and StepPart() for each part.

#include "cuda/contract/fit.h"
#include "cuda/contract/formulas.h"

namespace driftless {

// The cell under a probe, or -1 off the grid.
DRIFTLESS_FORMULA int CellOfProbe(const Grid& grid, const Probe& probe, Float3 translation) {
  const Float2 cell = Project(grid.lens, probe.position + translation);
  return IsOnGrid(grid, cell, 0) ? NearestIndex(grid, cell) : -1;
}

// From 0 to 1, by how many of the part's probes lie on the grid, and how many of those on the mask.
DRIFTLESS_FORMULA double PartPresence(const Probes& probes, int part, int on_grid, int on_mask) {
  const double share = on_grid > 0 ? static_cast<double>(on_mask) / on_grid : 1;
  return ((probes.whole_parts >> part) & 1U) != 0 ? share * share * share * share : share;
}

DRIFTLESS_FORMULA Estimate StartEstimate(const FitTerms& terms, Float3 translation) {
  Estimate estimate{};
  estimate.initial = estimate.unknowns = {{{translation.x}, {translation.y}, {translation.z}}};
  for (int i = 0; i < kUnknowns; ++i) estimate.covariance.at[i][i] = 1 / terms.prior_information[i];
  return estimate;
}

DRIFTLESS_FORMULA Float3 TranslationOf(const Estimate& estimate) {
  const auto& at = estimate.unknowns.at;
  return {static_cast<float>(at[0][0]), static_cast<float>(at[1][0]), static_cast<float>(at[2][0])};
}

// The part's own step is -at_rest - coupling * (the unknowns' step). Substituting that (a Schur complement) leaves what
// it says of the unknowns.
struct PartState {
  Matrix<4, 1> own_offset;
  Matrix<4, 1> at_rest;
  Matrix<4, kUnknowns> coupling;
  Matrix<kUnknowns, kUnknowns> information;
  Matrix<kUnknowns, 1> gradient;
};

DRIFTLESS_FORMULA PartOffset OffsetOf(const PartModel& model, const PartState& state, const Estimate& estimate) {
  const Matrix<4, 1> offset = model.offset_from_unknowns * estimate.unknowns + state.own_offset;
  const Float3 shift{static_cast<float>(offset.at[0][0]), static_cast<float>(offset.at[1][0]),
                     static_cast<float>(offset.at[2][0])};
  return {model.usual.shift + shift, model.usual.margin + static_cast<float>(offset.at[3][0])};
}

// `sums` were taken at OffsetOf().
DRIFTLESS_FORMULA void EliminatePart(const PartModel& model, const PartSums& sums, double presence, PartState& state) {
  const double weight = presence * kInformationPerMetre;
  Matrix<4, 4> hessian{};
  Matrix<4, 1> gradient{};
  for (int i = 0, entry = 0; i < 4; ++i) {
    gradient.at[i][0] = weight * sums.gradient[i];
    for (int j = i; j < 4; ++j) hessian.at[i][j] = hessian.at[j][i] = weight * sums.hessian[entry++];
  }
  const Matrix<4, 4> own_covariance = InverseOfPositive(hessian + model.own_information);
  state.at_rest = own_covariance * (gradient + model.own_information * state.own_offset);
  state.gradient = Transposed(model.offset_from_unknowns) * (gradient - hessian * state.at_rest);
  state.coupling = own_covariance * hessian * model.offset_from_unknowns;
  state.information =
      Transposed(model.offset_from_unknowns) * (hessian * (model.offset_from_unknowns - state.coupling));
}

// Returns the step, reversed.
DRIFTLESS_FORMULA Matrix<kUnknowns, 1> StepUnknowns(const FitTerms& terms, const PartState* parts, Estimate& estimate) {
  Matrix<kUnknowns, kUnknowns> information{};
  for (int i = 0; i < kUnknowns; ++i) information.at[i][i] = terms.prior_information[i];
  Matrix<kUnknowns, 1> gradient = information * (estimate.unknowns - estimate.initial);
  for (int part = 0; part < kMaxParts; ++part) {
    information = information + parts[part].information;
    gradient = gradient + parts[part].gradient;
  }
  estimate.covariance = InverseOfPositive(information);
  const Matrix<kUnknowns, 1> reversed_step = estimate.covariance * gradient;
  estimate.unknowns = estimate.unknowns - reversed_step;
  return reversed_step;
}

DRIFTLESS_FORMULA void StepPart(const Matrix<kUnknowns, 1>& reversed_step, PartState& state) {
  state.own_offset = state.own_offset - state.at_rest + state.coupling * reversed_step;
}

}  // namespace driftless
