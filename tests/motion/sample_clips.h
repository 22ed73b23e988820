#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>
#include <string_view>

#include "base/error.h"
#include "motion/clip.h"

namespace driftless {

// Names and nesting only, from an outline such as "Hips(Spine(Head),Tail)".
Skeleton SkeletonFromOutline(std::string_view outline);
int JointNamed(const Skeleton& skeleton, std::string_view name);

// In metres, in a T-pose on the floor, with the common joint names.
Skeleton PersonSkeleton();
inline constexpr double kPersonHeightM = 1.75;

// Every frame is the zero pose, at 60 Hz.
Clip StillClip(const Skeleton& skeleton, int frames);
// A second of walking along +Z with the arms down.
Clip WalkingClip(const Skeleton& skeleton = PersonSkeleton());

Eigen::Quaterniond TurnDegrees(double degrees, const Eigen::Vector3d& axis);
Eigen::Vector3d WorldPosition(const Clip& clip, int frame, std::string_view joint);

Clip ParseBvh(const std::string& text);  // As "take.bvh".
std::string BvhText(const Clip& clip);

// Fails the test if `from` does not occur.
std::string ReplaceAll(std::string text, std::string_view from, std::string_view to);
// Up to three random changes, insertions and cuts.
std::string Mutate(std::string text, std::mt19937& random);

MATCHER_P2(IsWithin, tolerance, expected, "") { return (arg - expected).norm() <= tolerance; }

// For a function that throws an InputError whose message holds all of `parts`.
template <typename... Parts>
auto IsRefusedWith(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::EndsWith("."), testing::HasSubstr(parts)...));
}

}  // namespace driftless
