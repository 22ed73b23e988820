#pragma once

// One stray index in a kernel ends the process's use of the GPU, so input is checked on the host.
// These throw std::invalid_argument.

#include <cstddef>

#include "cuda/contract/backend.h"

namespace driftless {

// Returns how many bones the mesh needs.
int ValidateMesh(const SkinnedMesh& mesh);

void ValidateMask(const Grid& grid, std::size_t mask_size);
void ValidateCovers(const Covers& covers);
void ValidatePose(std::size_t bones, int bones_needed);
// All but the meshes and the poses.
void ValidateBatch(std::span<FitJob* const> jobs);

}  // namespace driftless
