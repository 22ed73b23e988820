#pragma once

#include "cuda/contract/crop.h"

namespace driftless {

// ReadCropPixel() of every pixel, from the host's planes. The side is a multiple of 16.
void ReadCrop(const CropReading& crop, int side, float* rgb);

}  // namespace driftless
