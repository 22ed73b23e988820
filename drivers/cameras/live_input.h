// Opens live sources. Private to this folder.
#pragma once

#include <string>

#include "drivers/cameras/input.h"
#include "drivers/cameras/live_camera.h"

namespace driftless {

// Each opens `input`, which has its subject and interrupt, or throws InputError.
void OpenStream(const std::string& url, Input& input);
// The driver may give another size than was asked for.
void OpenDevice(const LiveCameraOptions& options, Input& input);

}  // namespace driftless
