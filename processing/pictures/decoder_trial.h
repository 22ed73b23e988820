#pragma once

#include "processing/pictures/background_file.h"
#include "tracking/chamfer/backend_choice.h"

namespace driftless {

// A clause that says why a video is not to be decoded on the GPU: that does not take it, gives other pixels than the
// CPU, or is slower where it must be faster. The choice has a store.
std::optional<std::string> ObjectionToGpu(const PictureOpener& open, Thinning thinning, const BackendChoice& backend);

}  // namespace driftless
