#pragma once

// From a shot's pixels to a mask of bits.

#include "cuda/kernels/launches.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

static_assert(kCellsPerWord == kWarpSize, "a ballot is a word of a mask");

// A thread for each cell of each plane, as SampleRow() has it.
__global__ void __launch_bounds__(kBlockThreads) SampleCells(DeviceJob* jobs) {
  const DeviceJob& job = jobs[JobIndex()];
  if (job.sampled == nullptr) return;
  const Cutout& cutout = job.shot.cutout;
  const int cells = cutout.width * cutout.height;
  for (int index = ThreadInJob(); index < 3 * cells; index += ThreadsInJob()) {
    const SpacedPlane plane = PlaneOf(cutout.on_device, index / cells);
    const int halving = index < cells ? 0 : 1, step = cutout.step >> halving, inset = max(step / 2 - 1, 0);
    const int x = ((cutout.left + index % cutout.width * cutout.step) >> halving) + inset;
    const int y = ((cutout.top + index % cells / cutout.width * cutout.step) >> halving) + inset;
    const auto along = [&](int row) { return MeanOfTwo(plane.At(x, row), plane.At(x + 1, row)); };
    job.sampled[index] = step < 2 ? plane.At(x, y) : MeanOfTwo(along(y), along(y + 1));
  }
}

// A warp for each word. A row's spare bits repeat its last cell, as the majority needs.
__global__ void __launch_bounds__(kBlockThreads) ClassifyCells(DeviceJob* jobs) {
  const DeviceJob& job = jobs[JobIndex()];
  if (job.cells.seen == nullptr) return;
  const Grid& grid = job.terms.grid;
  const int words = WordsPerRow(grid);
  for (int word = WarpInJob(); word < words * grid.height; word += WarpsInJob()) {
    const int column = min(word % words * kCellsPerWord + Lane(), grid.width - 1);
    const unsigned bits = __ballot_sync(kAllLanes, ShowsActor(job.shot, job.cells, column, word / words));
    if (Lane() == 0) job.votes[word] = bits;
  }
}

// Thirty-two sums of three bits each.
struct BitSums {
  unsigned ones, twos;
};

__device__ inline BitSums AddBits(unsigned a, unsigned b, unsigned c) { return {a ^ b ^ c, (a & b) | (c & (a | b))}; }

// Of each cell of a word with its neighbours to the left and right.
__device__ inline BitSums AddAlongRow(const unsigned* row, int word, int words) {
  const unsigned bits = row[word];
  const unsigned before = word > 0 ? row[word - 1] >> 31 : bits & 1U;
  const unsigned after = word + 1 < words ? row[word + 1] & 1U : bits >> 31;
  return AddBits(bits << 1 | before, bits, bits >> 1 | after << 31);
}

// A thread for each word.
__global__ void __launch_bounds__(kBlockThreads) TakeMajority(DeviceJob* jobs) {
  const DeviceJob& job = jobs[JobIndex()];
  if (job.cells.seen == nullptr) return;
  const int words = WordsPerRow(job.terms.grid), height = job.terms.grid.height;
  for (int index = ThreadInJob(); index < words * height; index += ThreadsInJob()) {
    const int row = index / words, word = index % words;
    const BitSums above = AddAlongRow(job.votes + max(row - 1, 0) * words, word, words);
    const BitSums middle = AddAlongRow(job.votes + row * words, word, words);
    const BitSums below = AddAlongRow(job.votes + min(row + 1, height - 1) * words, word, words);
    // The count is low.ones + 2 * (low.twos + high.ones) + 4 * high.twos, and must reach 5.
    const BitSums low = AddBits(above.ones, middle.ones, below.ones);
    const BitSums high = AddBits(above.twos, middle.twos, below.twos);
    job.mask[index] = (high.twos & (low.ones | low.twos | high.ones)) | (low.ones & low.twos & high.ones);
  }
}

}  // namespace driftless
