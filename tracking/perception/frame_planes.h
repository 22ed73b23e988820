#pragma once

// A frame's planes, as the back ends take them.

#include "base/frame_view.h"
#include "cuda/contract/shot.h"

namespace driftless {

inline Plane PlaneOf(const FrameView& frame, int index) {
  return {frame.planes[index].data, frame.planes[index].stride};
}

inline DevicePicture DevicePictureOf(const FrameView& frame) {
  return frame.on_gpu != nullptr ? *frame.on_gpu : DevicePicture();
}

}  // namespace driftless
