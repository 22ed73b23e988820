#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/frame_view.h"
#include "simulation/actor.h"

namespace driftless::simulation {

using Color = Eigen::Vector3f;  // R, G, B, from 0 to 255.

// The hull of two spheres in a joint's frame, then stretched along that frame's axes.
struct BodyPart {
  int joint = 0;
  Eigen::Vector3d start;  // The centres, where they lie after the stretch.
  double start_radius = 0;
  Eigen::Vector3d end;
  double end_radius = 0;
  Color color;
  Eigen::Vector3d stretch = Eigen::Vector3d::Ones();
};

// The actor's visible body, dressed in seeded clothes or in a suit of one colour. It shares nothing with the tracker's
// mesh, so tests cannot pass by fitting a model to itself.
std::vector<BodyPart> MakeFigure(const Actor& actor, std::optional<Rgb> suit_color, std::uint32_t seed);

}  // namespace driftless::simulation
