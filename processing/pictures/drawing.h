#pragma once

#include <Eigen/Core>
#include <array>
#include <functional>
#include <span>
#include <string>

#include "base/frame_view.h"

namespace driftless {

using Segment = std::array<Eigen::Vector2d, 2>;

// Weights and letters grow with the picture; a weight of 1 is a hairline.
void DrawSegments(std::span<const Segment> segments, Rgb color, int weight, Frame& picture);
void DrawDot(const Eigen::Vector2d& pixel, Rgb color, int weight, Frame& picture);
// On a dark ground, from its top left at `pixel`.
void DrawLabel(const std::string& text, const Eigen::Vector2d& pixel, Rgb color, Frame& picture);
// As large as fits into the box, whose corner and size are even.
void DrawPicture(const FrameView& drawn, const Eigen::Vector2i& corner, ImageSize box, Frame& picture);
void Tint(const std::function<bool(int x, int y)>& is_tinted, Rgb color, Frame& picture);

}  // namespace driftless
