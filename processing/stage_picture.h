#pragma once

#include "processing/footage.h"

namespace driftless {

// The empty stage in a file, or else in the PNG that a take holds, if there is either. The footage's knocks
// are then measured against it. Throws InputError.
std::optional<Frame> ReadStagePicture(const std::optional<std::filesystem::path>& file, std::string_view recorded,
                                      Footage& footage);

}  // namespace driftless
