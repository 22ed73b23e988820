#pragma once

// Between the messages of proto/driftless/v1/pose_stream.proto and our own types.

#include "driftless/v1/pose_stream.pb.h"
#include "motion/rig/actor_pose.h"

namespace driftless::pose_stream {

inline constexpr std::uint32_t kVersion = 1;

// The schema's enums are ours, in the same order, after a value for "unspecified".
static_assert(v1::ROLE_RIGHT_TOES == kRoleCount);
static_assert(v1::Tracking::STATE_RECOVERING == static_cast<int>(TrackingState::kRecovering) + 1);

// These leave the ids, the actor's name and the sequence number to the caller.
void WriteSkeleton(const Rig& rig, v1::Skeleton& message);
void WritePose(const ActorPose& actor, v1::Pose& message);

// These throw InputError with a clause. ReadPose leaves the time code to the caller.
SharedRig ReadSkeleton(const v1::Skeleton& message);
ActorPose ReadPose(const v1::Pose& message, SharedRig rig);
TimeCode ReadTimeCode(const v1::TimeCode& message);

}  // namespace driftless::pose_stream
