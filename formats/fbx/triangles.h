#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "formats/fbx/budget.h"

namespace driftless {

// Three of a polygon's corners for each triangle, in the same sense. It may be concave, and need not be flat.
std::vector<int> Triangulate(std::span<const Eigen::Vector3d> polygon, FbxBudget& budget);

}  // namespace driftless
