#pragma once

#include <optional>

#include "base/time.h"

namespace driftless {

// A movement of the camera.
struct Knock {
  VideoTime time;  // When it began. Zero if it was before the video.
  // How far the camera then pointed from where it did before, at most. Absent if no turn explains the picture.
  std::optional<double> angle_deg;
  bool is_corrected = false;
};

}  // namespace driftless
