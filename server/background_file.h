#pragma once

#include "calibration/camera.h"
#include "drivers/cameras/video_reader.h"

namespace driftless {

// The empty stage, from an image or a video, in the format of the frames that `source` gives. `camera` is at their
// size. Throws InputError.
Frame ReadBackground(const std::filesystem::path& path, const Camera& camera, PictureFormat format,
                     std::string_view source);

}  // namespace driftless
