#pragma once

#include <string>
#include <string_view>

#include "calibration/camera_file.h"
#include "calibration/projections.h"
#include "calibration/storage_file.h"

namespace driftless {

// A lens as a file states it, and the steps that the formats share in reading one. All throw InputError.
struct StatedLens {
  Camera camera;
  std::string_view pinhole_key, distortion_key;  // Where the file states them.
  Projection projection;                         // If the model is not Camera's. It replaces the distortion.
  std::string model;                             // The file's name for that.
};

int ToSide(const StorageFile& file, std::string_view key, double pixels);
// Of a width and a height.
ImageSize ReadImageSize(const StorageFile& file, std::string_view key);
// Of OpenCV's matrix, and the coefficients of its usual or its fisheye model.
StatedLens ReadOpenCvLens(const StorageFile& file, ImageSize size, std::string_view matrix_key,
                          std::string_view distortion_key, bool is_fisheye);

// Checks the lens, and converts it to Camera's model. The result has no pose.
Calibration ToCalibration(const StorageFile& file, const StatedLens& lens);

}  // namespace driftless
