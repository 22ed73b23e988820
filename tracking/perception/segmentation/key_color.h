#pragma once

#include "base/frame_view.h"
#include "tracking/chamfer/shot.h"

namespace driftless {

// What passes for a suit's colour in a frame: by hue, so that shading does not matter, or by brightness if the suit or
// the video has no hue.
ColorRange RangeOfKey(Rgb suit_color, const FrameView& frame);

}  // namespace driftless
