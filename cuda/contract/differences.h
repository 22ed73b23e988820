#pragma once

// Compares two back ends stage by stage. Fused multiply-adds and the order of a sum change the last bits, which can
// flip a cell on a boundary or a near-tie. So a difference is excused only where moving the geometry by a thousandth
// of a cell explains it.

#include <optional>
#include <string>

#include "cuda/contract/backend.h"
#include "cuda/contract/scene.h"

namespace driftless {

// A clause that says what is wrong, or nullopt.
using Problem = std::optional<std::string>;

inline constexpr float kRoundingCells = 1e-3F;

// Both back ends have been given the same input, and the grid is that of their mask.
Problem CompareDistances(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid);
Problem CompareRenderings(ChamferBackend& tested, ChamferBackend& trusted, const Scene& scene);
Problem CompareSearches(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid, const Lattice& lattice);
Problem CompareSums(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid, const PartOffsets& offsets);

// All four, in order.
Problem CompareStages(ChamferBackend& tested, ChamferBackend& trusted, const Scene& scene, const Lattice& lattice);

// "cell (column, row)".
std::string CellName(const Grid& grid, int index);

// False for NaN.
bool IsNear(Float3 a, Float3 b, float tolerance);

}  // namespace driftless
