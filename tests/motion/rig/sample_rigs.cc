#include "tests/motion/rig/sample_rigs.h"

#include <random>
#include <utility>

namespace driftless {

Skeleton SampleSkeleton(double scale, bool has_fingers) {
  using Eigen::Vector3d;
  Skeleton skeleton;
  // Joints that hang from each other. The last offset is the end site, if there is one more than there are names.
  const auto add = [&](int parent, const std::string& prefix, const std::vector<std::string>& names,
                       const std::vector<Vector3d>& offsets) {
    const Vector3d factors = scale * Vector3d(prefix.starts_with("Right") ? -1 : 1, 1, 1);
    for (std::size_t i = 0; i < names.size(); ++i) {
      skeleton.joints.push_back({prefix + names[i], parent, offsets[i].cwiseProduct(factors)});
      parent = static_cast<int>(skeleton.joints.size()) - 1;
    }
    if (offsets.size() > names.size()) skeleton.joints.back().end_site = offsets.back().cwiseProduct(factors);
    return parent;
  };
  const int chest = add(-1, "", {"Hips", "Spine", "Spine1", "Spine2"},
                        {{0, 0.94, 0}, {0, 0.09, -0.02}, {0, 0.13, 0}, {0, 0.14, -0.01}});
  add(chest, "", {"Neck", "Head"}, {{0, 0.19, 0.02}, {0, 0.1, 0.02}, {0, 0.16, 0}});
  for (const std::string side : {"Left", "Right"}) {
    const int hand = add(chest, side, {"Shoulder", "Arm", "ForeArm", "Hand"},
                         {{0.03, 0.13, 0.02}, {0.15, -0.01, 0}, {0.28, 0, 0}, {0.25, 0, 0}});
    if (has_fingers) {
      add(hand, side + "HandThumb", {"1", "2", "3"},
          {{0.025, -0.01, 0.03}, {0.03, 0, 0.03}, {0.022, 0, 0.022}, {0.02, 0, 0.02}});
      double z = 0.03;
      for (const char* finger : {"HandIndex", "HandMiddle", "HandRing", "HandPinky"}) {
        add(hand, side + finger, {"1", "2", "3"}, {{0.09, 0, z}, {0.04, 0, 0}, {0.025, 0, 0}, {0.02, 0, 0}});
        z -= 0.02;
      }
    } else {
      skeleton.joints[hand].end_site = 0.7 * skeleton.joints[hand].offset;
    }
    add(0, side, {"UpLeg", "Leg", "Foot", "ToeBase"},
        {{0.09, -0.02, 0}, {0, -0.43, 0}, {0, -0.41, 0}, {0, -0.06, 0.14}, {0, -0.02, 0.06}});
  }
  return skeleton;
}

SharedRig SampleRig(double scale, bool has_fingers) { return MakeRig(SampleSkeleton(scale, has_fingers)); }

ActorPose SampleActor(unsigned seed, SharedRig rig) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  Pose pose = ZeroPose(rig->skeleton);
  for (Rigid3d& joint : pose) {
    const Eigen::Vector3d axis{between(-1, 1), between(-1, 1), between(-1, 1)};
    joint.rotation = TurnDegrees(between(8, 30), axis.normalized());
  }
  pose[0].rotation = HeadingRotation(between(0.5, 2.5)) * pose[0].rotation;
  pose[0].translation += Eigen::Vector3d{between(0.5, 2), between(0.05, 0.3), between(-3, -1)};
  return {.name = "Ada",
          .rig = std::move(rig),
          .pose = std::move(pose),
          .stamp = {SenderStamp::Unit::kSeconds, 12.5},
          .time_code = TimeCode{.hours = 13, .minutes = 14, .seconds = 15, .frames = 12, .frame_rate = 30},
          .face = {{"eyeBlinkLeft", 0.25F}, {"jawOpen", 0.5F}, {"mouthSmileRight", 0.75F}}};
}

Rigid3d WorldFromJoint(const ActorPose& actor, std::string_view joint) {
  return WorldPoses(actor.rig->skeleton, actor.pose)[JointNamed(actor.rig->skeleton, joint)];
}

Rigid3d WorldFromJoint(const ActorPose& actor, Role role) {
  return WorldPoses(actor.rig->skeleton, actor.pose).at(actor.rig->humanoid[role]);
}

void ExpectSameBody(const ActorPose& actual, const ActorPose& expected) {
  for (const Role role : kAllRoles) {
    ASSERT_THAT(WorldFromJoint(actual, role), IsPlacedAs(WorldFromJoint(expected, role))) << RoleName(role);
  }
}

}  // namespace driftless
