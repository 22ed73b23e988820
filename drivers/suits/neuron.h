#pragma once

// What the decoder and the encoder of Perception Neuron's BVH broadcast share.

#include <array>
#include <string_view>

#include "drivers/suits/protocol.h"

namespace driftless::neuron {

inline constexpr int kBones = 59;
inline constexpr double kCentimetreM = 0.01;

// A binary frame is a header between these marks, and then floats. A string frame is text up to its end mark.
inline constexpr std::string_view kStartMark = "\xFF\xDD", kEndMark = "\xFF\xEE", kStringEnd = "||";
inline constexpr std::size_t kHeaderBytes = 64, kNameBytes = 32;

// A frame's numbers are a position and three angles for the hips, and for each other bone either the same
// ("displacement") or the angles alone. Those of a reference, which is the hips' parent, may come first.
inline constexpr std::size_t kReferenceValues = 6, kValuesWithDisplacement = 6 * kBones,
                             kValuesWithout = 3 + 3 * kBones;
inline constexpr std::array<std::size_t, 4> kValueCounts = {kReferenceValues + kValuesWithDisplacement,
                                                            kValuesWithDisplacement, kReferenceValues + kValuesWithout,
                                                            kValuesWithout};

// Axis Neuron's skeleton has a Spine3, and Axis Studio's a Neck1. Their frames look alike.
enum class Variant { kLegacy, kStudio };
const Skeleton& LayoutOf(Variant variant);

std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options);

}  // namespace driftless::neuron
