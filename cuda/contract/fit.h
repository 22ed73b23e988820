#pragma once

// One whole fit: render once, search a lattice of translations, and refine the best by Gauss-Newton steps.
//
// Besides the unknowns that all parts share, each has a shift and a margin of its own, held by priors. Without them, a
// stout actor would be placed too near, and a thigh's many points would count as independent.

#include "cuda/contract/matrix.h"

namespace driftless {

// The translation, and then one more that the parts' models give a meaning to.
inline constexpr int kUnknowns = 4;
inline constexpr int kMaxSteps = 8;
inline constexpr int kMaxProbes = 256;

// A residual has a deviation of 8 mm, and stays the same along 10 cm of outline.
inline constexpr double kInformationPerMetre = 1 / (0.008 * 0.008 * 0.1);

// The rows are a PartOffset's shift and margin.
struct PartModel {
  PartOffset usual;  // With all unknowns at zero.
  Matrix<4, kUnknowns> offset_from_unknowns{};
  Matrix<4, 4> own_information{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
};

// A point well inside a part.
struct Probe {
  Float3 position;
  int part = 0;
};

// A part counts only as far as the mask holds its probes. One that is hidden, or has the stage's colour, would else be
// drawn to its neighbour's edge, as shoes are to the hems of trousers. A part without probes counts in full.
struct Probes {
  int count = 0;
  unsigned whole_parts = 0;  // A bit for each part that counts only if nearly all of it is there.
  Probe points[kMaxProbes];
};

struct FitTerms {
  Grid grid;
  Covers covers;
  int bone_count = 0;
  Affine camera_from_rest[kMaxBones];
  Lattice lattice;
  int step_count = 0;
  float residual_scales[kMaxSteps] = {};
  double prior_information[kUnknowns] = {1, 1, 1, 1};  // About the search's answer, and zero for the last.
  PartModel parts[kMaxParts];
  Probes probes;
};

// No initialisers, which a GPU's shared memory forbids.
struct Estimate {
  Matrix<kUnknowns, 1> initial, unknowns;
  Matrix<kUnknowns, kUnknowns> covariance;
};

struct FitResult {
  SearchResult basin;
  Estimate estimate{};
  OutlineSums sums;  // From which the last step was taken.
};

}  // namespace driftless
