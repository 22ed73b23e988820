#include "cuda/contract/sampling.h"

#include "cuda/contract/shot_formulas.h"

#include <algorithm>

namespace driftless {
namespace {

// A window's rows are too short for the processor to foresee, and the decoder has left them in another core's cache.
constexpr int kRowsAhead = 4;
constexpr int kCacheLineBytes = 64;

// The compiler makes vectors of this wherever the step is a constant.
inline void AverageBlocks(const std::uint8_t* __restrict upper, const std::uint8_t* __restrict lower,
                          std::ptrdiff_t step, int count, std::uint8_t* __restrict cells) {
  for (std::ptrdiff_t x = 0; x < count; ++x) {
    cells[x] =
        MeanOfTwo(MeanOfTwo(upper[x * step], upper[x * step + 1]), MeanOfTwo(lower[x * step], lower[x * step + 1]));
  }
}

void DoubleUp(const std::uint8_t* __restrict pixels, int count, std::uint8_t* __restrict cells) {
  for (std::ptrdiff_t x = 0; x < count / 2; ++x) cells[2 * x] = cells[2 * x + 1] = pixels[x];
  if (count % 2 == 1) cells[count - 1] = pixels[count / 2];
}

}  // namespace

void SampleRow(const Cutout& cutout, int plane, int row, std::uint8_t* cells) {
  const int halving = plane == 0 ? 0 : 1;
  const int step = cutout.step >> halving;  // In this plane's pixels, and 0 where two cells share one.
  const int inset = std::max(step / 2 - 1, 0);
  const Plane& source = cutout.planes[plane];
  const auto start_of = [&](int cell_row) {
    return source.pixels + (((cutout.top + cell_row * cutout.step) >> halving) + inset) * source.stride +
           (cutout.left >> halving) + inset;
  };
  if (row + kRowsAhead < cutout.height) {
    const std::uint8_t* ahead = start_of(row + kRowsAhead);
    for (int x = 0; x < ((cutout.width * cutout.step) >> halving) - inset; x += kCacheLineBytes) {
      __builtin_prefetch(ahead + x);
      if (step > 1) __builtin_prefetch(ahead + source.stride + x);
    }
  }

  const std::uint8_t* upper = start_of(row);
  if (step == 0) {
    DoubleUp(upper, cutout.width, cells);
  } else if (step == 1) {
    std::copy_n(upper, cutout.width, cells);
  } else if (step == 2) {
    AverageBlocks(upper, upper + source.stride, 2, cutout.width, cells);
  } else if (step == 4) {
    AverageBlocks(upper, upper + source.stride, 4, cutout.width, cells);
  } else {
    AverageBlocks(upper, upper + source.stride, step, cutout.width, cells);
  }
}

void SampleCutout(const Cutout& cutout, std::uint8_t* cells) {
  for (int plane = 0; plane < 3; ++plane) {
    for (int row = 0; row < cutout.height; ++row, cells += cutout.width) SampleRow(cutout, plane, row, cells);
  }
}

void SampleStage(const Cutout& cutout, const Plane& edges, const Plane& unseen, StageCells& stage) {
  stage.levels.resize(StageCells::kPlanes * stage.PlaneBytes() + StageCells::kSpareBytes);
  Cutout source = cutout;
  for (int plane = 0; plane < StageCells::kPlanes; ++plane) {
    if (plane >= 3) source.planes[0] = plane == StageCells::kEdgePlane ? edges : unseen;
    std::uint8_t* cells = stage.levels.data() + plane * stage.PlaneBytes() + stage.StartOf(cutout);
    for (int row = 0; row < cutout.height; ++row, cells += stage.width)
      SampleRow(source, plane < 3 ? plane : 0, row, cells);
  }
  stage.revision = NewRevision();
}

}  // namespace driftless
