#pragma once

#include <cfloat>

#include "cuda/contract/formulas.h"
#include "cuda/kernels/launches.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

inline constexpr int kSearchWarps = 8;
inline constexpr int kSearchThreads = kSearchWarps * kWarpSize;

// Loses to every candidate, and is still a valid answer if all costs are NaN.
__device__ inline Score WorstScore() { return {FLT_MAX, 0}; }

// A total order, so the shape of the reduction does not show.
__device__ inline Score Better(Score a, Score b) {
  return b.cost < a.cost || (b.cost == a.cost && b.index < a.index) ? b : a;
}

// Every thread of the block calls this, once. Only thread 0 gets the answer.
static __device__ Score BestInBlock(Score score) {
  __shared__ Score best_by_warp[kSearchWarps];
  for (int stride = kWarpSize / 2; stride > 0; stride /= 2) {
    const float other_cost = __shfl_xor_sync(kAllLanes, score.cost, stride);
    const int other_index = __shfl_xor_sync(kAllLanes, score.index, stride);
    score = Better(score, {other_cost, other_index});
  }
  if (Lane() == 0) best_by_warp[WarpInBlock()] = score;
  __syncthreads();
  if (ThreadInBlock() == 0) {
    for (const Score& other : best_by_warp) score = Better(score, other);
  }
  return score;
}

// A group of `lanes` threads shares out the points of each candidate.
static __global__ void __launch_bounds__(kSearchThreads)
    ScoreCandidates(Grid grid, const float* field, const OutlinePoint* points, const int* point_count, Lattice lattice,
                    int lanes, Score* best_by_block) {
  const int count = *point_count;
  const int first_point = Lane() % lanes;
  float length = 0;
  for (int i = first_point; i < count; i += lanes) length += points[i].length;
  length = SumOverLanes(length, lanes);

  const int candidates = CandidateCount(lattice);
  const int groups = static_cast<int>(gridDim.x) * kSearchThreads / lanes;
  Score best = WorstScore();
  // Groups beyond the last candidate stay in the loop, because their warp's shuffles need them.
  for (int first = 0; first < candidates; first += groups) {
    const int index = first + ThreadInLaunch() / lanes;
    const bool exists = index < candidates;
    const Candidate candidate = CandidateAt(lattice, index);
    float weighted_cost = 0;
    for (int i = first_point; exists && i < count; i += lanes) {
      const OutlinePoint point = points[i];
      weighted_cost += point.length * PointCost(grid, field, point, candidate.translation, lattice.truncation);
    }
    weighted_cost = SumOverLanes(weighted_cost, lanes);
    if (exists) best = Better(best, {CandidateCost(candidate, weighted_cost, length), index});
  }
  best = BestInBlock(best);
  if (ThreadInBlock() == 0) best_by_block[blockIdx.x] = best;
}

// One block.
static __global__ void __launch_bounds__(kSearchThreads)
    PickBest(const Score* best_by_block, int blocks, Lattice lattice, SearchResult* result) {
  Score best = WorstScore();
  for (int i = ThreadInBlock(); i < blocks; i += kSearchThreads) best = Better(best, best_by_block[i]);
  best = BestInBlock(best);
  if (ThreadInBlock() == 0) *result = {best.index, CandidateAt(lattice, best.index).translation, best.cost};
}

}  // namespace driftless
