#include "simulation/actor.h"

#include <string>

#include "simulation/random.h"

namespace driftless::simulation {

Actor MakeActor(std::uint32_t seed) {
  Random random(seed, Stream::kActor);
  Actor actor;
  actor.scale = random.Uniform(1.60, 1.90) / kReferenceHeightM;
  actor.girth = random.Uniform(0.92, 1.12);
  const double shoulder_width = random.Uniform(0.145, 0.165);
  const double arm_length = random.Uniform(0.97, 1.03);
  const double longer_legs = random.Uniform(-0.01, 0.01);  // For each leg bone; the back gives it up.

  std::vector<Joint>& joints = actor.skeleton.joints;
  joints.resize(kJointCount);
  const auto add = [&](int joint, const std::string& name, int parent, const Eigen::Vector3d& offset) {
    joints[joint] = {.name = name,
                     .parent = parent,
                     .offset = actor.scale * offset,
                     .channels = {Channel::kYrotation, Channel::kXrotation, Channel::kZrotation}};
  };
  add(kHips, "Hips", -1, {0, 0, 0});
  joints[kHips].channels.insert(joints[kHips].channels.begin(),
                                {Channel::kXposition, Channel::kYposition, Channel::kZposition});
  add(kSpine, "Spine", kHips, {0, 0.09, -0.02});
  add(kMidSpine, "Spine1", kSpine, {0, 0.13 - longer_legs, 0});
  add(kChest, "Spine2", kMidSpine, {0, 0.14 - longer_legs, -0.01});
  add(kNeck, "Neck", kChest, {0, 0.19, 0.02});
  add(kHead, "Head", kNeck, {0, 0.10, 0.025});
  joints[kHead].end_site = actor.scale * Eigen::Vector3d(0, 0.15, 0);

  for (const Side& side : {kLeft, kRight}) {
    const std::string name = side.sign > 0 ? "Left" : "Right";
    add(side.collar, name + "Shoulder", kChest, {side.sign * 0.025, 0.13, 0.035});
    add(side.shoulder, name + "Arm", side.collar, {side.sign * shoulder_width, -0.025, -0.005});
    add(side.elbow, name + "ForeArm", side.shoulder, {side.sign * 0.28 * arm_length, 0, 0});
    add(side.wrist, name + "Hand", side.elbow, {side.sign * 0.255 * arm_length, 0, 0});
    joints[side.wrist].end_site = actor.scale * Eigen::Vector3d(side.sign * 0.175, 0, 0);
    add(side.hip, name + "UpLeg", kHips, {side.sign * 0.09, -0.03, 0});
    add(side.knee, name + "Leg", side.hip, {0, -0.425 - longer_legs, 0});
    add(side.ankle, name + "Foot", side.knee, {0, -0.415 - longer_legs, 0});
    add(side.ball, name + "ToeBase", side.ankle, {0, -0.055, 0.135});
    joints[side.ball].end_site = actor.scale * Eigen::Vector3d(0, -0.025, 0.06);
  }
  return actor;
}

}  // namespace driftless::simulation
