#pragma once

#include <cmath>

#include "cuda/contract/types.h"

namespace driftless {

struct TensorShape {
  int height = 0, width = 0, channels = 0;

  DRIFTLESS_FORMULA int size() const { return height * width * channels; }
};

// What a layer does, but for its weights.
struct LayerRule {
  // kDouble is bilinear, and it and kDepthToSpace double both sides.
  enum class Kind { kInput, kConvolution, kDepthwise, kAdd, kMaxPool, kDouble, kDepthToSpace };

  Kind kind = Kind::kInput;
  TensorShape shape, input_shape;
  int filter = 1, stride = 1, padding = 0;
  float least = -INFINITY, most = INFINITY;
};

}  // namespace driftless
