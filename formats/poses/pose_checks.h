#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "motion/rig/grip.h"

namespace driftless {

// Limits of a pose from a stream or a take.
inline constexpr std::size_t kLongestName = 128;  // Bytes, of an actor, joint, blend shape or prop.
inline constexpr std::size_t kMostBlendShapes = 256;
inline constexpr double kFarthestM = 10000;

// Each of these throws InputError, with a clause, for what cannot be mended.
Eigen::Vector3d CheckedPosition(const Eigen::Vector3d& position_m);      // Finite, and within kFarthestM.
Eigen::Quaterniond CheckedRotation(const Eigen::Quaterniond& rotation);  // Normalised.
std::string CheckedName(std::string_view name);  // Cut to kLongestName, less any bytes that are not UTF-8.
// Clamps the weight to between 0 and 1, and refuses more than kMostBlendShapes.
void AddBlendShape(std::string_view name, double weight, std::vector<BlendShape>& face);
// Gives it a name of its own if it has none, and refuses more than kMostActorProps.
void AddProp(std::string_view name, const Rigid3d& world_from_prop, std::vector<Prop>& props);

// Whether a clock could show it.
bool IsInRange(const TimeCode& time_code);

}  // namespace driftless
