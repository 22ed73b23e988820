#pragma once

#include "base/time.h"

namespace driftless {

// Of the camera behind a suit.
inline constexpr Duration kLeastDelay = std::chrono::milliseconds(-400), kMostDelay = std::chrono::milliseconds(1500);

}  // namespace driftless
