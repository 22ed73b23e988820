#pragma once

#include <ostream>

#include "cuda/checks/checks.h"
#include "cuda/cuda_backend.h"

namespace driftless {

struct TimingOptions {
  SceneOptions scene = kTypicalScene;
  int picture_width = 1920, picture_height = 1080;
  int batch_size = kMaxBatch;
  Lattice large_lattice = MakeLattice(50, 50, 50);
  double seconds_each = 0.5;  // A figure is the median of the runs in this long.
  std::size_t bytes_to_measure_limits = 256 << 20;
  int network_side = 256, network_blocks = 36;  // For about as much work as BlazePose's.
};

// Prints what a step, a large search and a batch take, beside their floors and the scalar reference, and then a
// network. The back end is a GPU's.
void TimeFits(ChamferBackend& backend, const GpuLimits& limits, const TimingOptions& options, std::ostream& out);

}  // namespace driftless
