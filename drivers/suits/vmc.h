#pragma once

// What the decoder and the encoder of the Virtual Motion Capture protocol share.

#include <bitset>

#include "drivers/suits/layout.h"
#include "drivers/suits/protocol.h"

namespace driftless {

Protocol VmcProtocol();

namespace vmc {

inline constexpr std::string_view kRootAddress = "/VMC/Ext/Root/Pos";
inline constexpr std::string_view kBoneAddress = "/VMC/Ext/Bone/Pos";
inline constexpr std::string_view kWeightAddress = "/VMC/Ext/Blend/Val";
inline constexpr std::string_view kApplyAddress = "/VMC/Ext/Blend/Apply";
inline constexpr std::string_view kTimeAddress = "/VMC/Ext/T";

inline constexpr int kBoneCount = 55;
inline constexpr int kBodyBones = 22;  // They come first. The rest are the eyes, the jaw and the fingers.
inline constexpr double kLayoutHeightM = 1.75;

// Unity's humanoid bones, on a person of ordinary build.
const Skeleton& Layout();
const Humanoid& LayoutRoles();
// Some of them, with the hips. Each stays in its place, and hangs from the nearest that is there.
using BoneSet = std::bitset<kBoneCount>;
Skeleton LayoutOf(const BoneSet& bones);
// The joint of the layout, or -1.
int FindBone(std::string_view name);
// Whether it plays a role that a person needs.
bool IsRequired(int bone);
bool IsToes(int bone);
bool IsThumb(int bone);

std::unique_ptr<PoseDecoder> MakeDecoder(const CodecOptions& options);
std::unique_ptr<PoseEncoder> MakeEncoder(const CodecOptions& options);

}  // namespace vmc
}  // namespace driftless
