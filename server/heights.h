#pragma once

namespace driftless {

// That a user may give for an actor.
inline constexpr double kLeastHeightM = 0.8;
inline constexpr double kMostHeightM = 2.6;

}  // namespace driftless
