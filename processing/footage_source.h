#pragma once

#include "calibration/camera.h"
#include "formats/takes/take_reader.h"
#include "processing/pictures/background_file.h"
#include "processing/process.h"

namespace driftless {

// A video file or a take's frames, with their calibration.
struct FootageSource {
  std::filesystem::path path;
  PictureOpener open;
  std::optional<Duration> duration;  // If the reader does not know it.
  VideoTime start;
  std::optional<VideoTime> end;
  Camera calibrated;
  std::string calibration_name;
};

// These throw InputError.
FootageSource VideoSource(const std::filesystem::path& video, const std::filesystem::path& camera_file);
// `take` is that of `options.video`, or null. It must outlive the result.
FootageSource SourceFor(const ProcessOptions& options, const TakeReader* take);

}  // namespace driftless
