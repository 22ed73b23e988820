#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driftless {

// Names are compared as words and numbers, so that cam01, Camera_1, port_1 and a bare 1 are alike.
// Both functions give nullopt unless exactly one name fits.

std::optional<std::size_t> FindCameraNamed(const std::vector<std::string>& names, std::string_view wanted);
// Also if the name is a part of the video's, as in walk-camA, or the video's a part of the name, as in int_cam01_img.
std::optional<std::size_t> FindCameraOfVideo(const std::vector<std::string>& names, std::string_view video_stem);

}  // namespace driftless
