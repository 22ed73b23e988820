#pragma once

#include "calibration/camera.h"
#include "drivers/cameras/video_reader.h"

namespace driftless {

// The calibration of `camera_file` at the size of the pictures that `source` gives. Throws InputError.
Camera FitCalibration(const Camera& calibrated, const std::filesystem::path& camera_file, ImageSize size,
                      std::string_view source);

// The empty stage, from an image or a video, in the format of the frames that `source` gives. `camera` is at their
// size. Throws InputError.
Frame ReadBackground(const std::filesystem::path& path, const Camera& camera, PictureFormat format,
                     std::string_view source);

}  // namespace driftless
