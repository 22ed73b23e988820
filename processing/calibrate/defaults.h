#pragma once

#include <string_view>

namespace driftless {

// How the pictures that come with a calibration are named.
inline constexpr std::string_view kCoverageSuffix = ".coverage.png";
inline constexpr std::string_view kFloorSuffix = ".floor.png";

// The longest that a live camera is watched.
inline constexpr int kLensWatchS = 180;
inline constexpr int kStageWatchS = 3;

}  // namespace driftless
