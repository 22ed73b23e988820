#pragma once

#include <span>

#include "tracking/body/body.h"

namespace driftless {

// For each part, from 0 to 1, how surely a mask shows it. A part that is hidden, or has the stage's colour, would else
// be drawn to its neighbour's edge, as shoes are to the hems of trousers.
std::array<double, kPartCount> Presence(const PosedBody& posed, const Rigid3d& camera_from_body, const Grid& grid,
                                        std::span<const std::uint8_t> mask);

}  // namespace driftless
