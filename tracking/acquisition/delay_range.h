#pragma once

#include "base/time.h"

namespace driftless {

// Of the camera behind a suit.
inline constexpr Duration kLeastDelay = std::chrono::milliseconds(-400), kMostDelay = std::chrono::milliseconds(1500);
// How far back a search for it needs poses.
inline constexpr Duration kDelayHistory = std::chrono::seconds(5);

}  // namespace driftless
