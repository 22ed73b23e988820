#pragma once

#include <filesystem>

namespace driftless {

// Distances of a root from the one in a take's suit.truth.csv.
struct RootError {
  double mean_m = 0;
  double worst_m = 0;
};

// Of a BVH in centimetres on the stage, with no alignment. These two throw InputError.
RootError FusedRootError(const std::filesystem::path& take_folder, const std::filesystem::path& bvh_path);

// Of the take's own suit.bvh, after giving it the true start and heading.
RootError SuitRootError(const std::filesystem::path& take_folder);

}  // namespace driftless
