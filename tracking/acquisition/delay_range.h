#pragma once

#include "base/time.h"

namespace driftless {

// Of the camera behind a suit.
inline constexpr Duration kLeastDelay = std::chrono::milliseconds(-400), kMostDelay = std::chrono::milliseconds(1500);
// By which a camera's frame may come after another's that shows a later moment.
inline constexpr Duration kMostDisorder = std::chrono::milliseconds(80);
// Live, a camera's frames wait no longer for those of a slower one.
inline constexpr Duration kMostDelayApart = std::chrono::milliseconds(300);
// How far back a search for it needs poses.
inline constexpr Duration kDelayHistory = std::chrono::seconds(5);

}  // namespace driftless
