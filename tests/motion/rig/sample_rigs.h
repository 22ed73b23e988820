#pragma once

#include <string_view>

#include "motion/rig/actor_pose.h"
#include "tests/motion/sample_clips.h"

namespace driftless {

// A person of kPersonHeightM times `scale`, with 52 joints: Hips, Spine, Spine1, Spine2, Neck, Head, and for Left and
// Right: Shoulder, Arm, ForeArm, Hand, Hand{Thumb,Index,Middle,Ring,Pinky}{1,2,3}, UpLeg, Leg, Foot, ToeBase.
Skeleton SampleSkeleton(double scale = 1, bool has_fingers = true);
SharedRig SampleRig(double scale = 1, bool has_fingers = true);

// "Ada", with every joint turned differently, the hips away from the origin, a stamp, a time code and a face.
ActorPose SampleActor(unsigned seed = 1, SharedRig rig = SampleRig());

Rigid3d WorldFromJoint(const ActorPose& actor, std::string_view joint);
Rigid3d WorldFromJoint(const ActorPose& actor, Role role);

// Every role is placed alike. Both must have them all.
void ExpectSameBody(const ActorPose& actual, const ActorPose& expected);

// For a Rigid3d, to 1 mm and 0.1 degree.
MATCHER_P(IsPlacedAs, expected, "") {
  const double distance_m = (arg.translation - expected.translation).norm();
  const double angle_deg = ToDegrees(arg.rotation.angularDistance(expected.rotation));
  *result_listener << "which is " << distance_m << " m and " << angle_deg << " degrees off";
  return distance_m <= 0.001 && angle_deg <= 0.1;
}

}  // namespace driftless
