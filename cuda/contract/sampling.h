#pragma once

// From pixels to cells. A cell of one pixel is that pixel, and a larger one is the mean of the 2 x 2 in its middle.

#include "cuda/contract/shot.h"

namespace driftless {

// One row of the cutout, from its plane 0, 1 or 2. Rows are best read downwards, as later ones are fetched ahead.
void SampleRow(const Cutout& cutout, int plane, int row, std::uint8_t* cells);

// All three planes, one after the other.
void SampleCutout(const Cutout& cutout, std::uint8_t* cells);

// Refreshes the stage's cells that the cutout covers. `edges` and `unseen` have the size of its luma.
void SampleStage(const Cutout& cutout, const Plane& edges, const Plane& unseen, StageCells& stage);

}  // namespace driftless
