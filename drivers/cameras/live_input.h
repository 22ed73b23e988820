// Opens live sources. Private to this folder.
#pragma once

#include <optional>
#include <string>

#include "drivers/cameras/input.h"

namespace driftless {

bool IsStreamUrl(const std::string& source);

// Each opens `input`, which has its subject and interrupt, or throws InputError.
void OpenStream(const std::string& url, Input& input);
// The driver may give another size than `size`.
void OpenDevice(const std::string& path, std::optional<ImageSize> size, Input& input);

}  // namespace driftless
