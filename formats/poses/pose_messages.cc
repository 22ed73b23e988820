#include "formats/poses/pose_messages.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/line_reader.h"
#include "formats/poses/pose_checks.h"

namespace driftless::pose_stream {
namespace {

using RowMajor3f = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

void WriteVector(const Eigen::Vector3d& vector, v1::Vector3& message) {
  message.set_x(vector.x());
  message.set_y(vector.y());
  message.set_z(vector.z());
}

Eigen::Vector3d ReadVector(const v1::Vector3& message) {
  return CheckedPosition({message.x(), message.y(), message.z()});
}

void WriteStatus(const PoseStatus& status, v1::Tracking& message) {
  message.set_state(static_cast<v1::Tracking::State>(static_cast<int>(status.state) + 1));
  const RowMajor3f covariance = status.covariance.cast<float>();
  message.mutable_covariance()->Add(covariance.data(), covariance.data() + covariance.size());
  message.set_agreement(status.agreement);
  v1::Contacts& contacts = *message.mutable_contacts();
  contacts.set_left_foot(status.contacts.left_foot);
  contacts.set_right_foot(status.contacts.right_foot);
  contacts.set_left_hand(status.contacts.left_hand);
  contacts.set_right_hand(status.contacts.right_hand);
}

PoseStatus ReadStatus(const v1::Tracking& message) {
  const v1::Contacts& contacts = message.contacts();
  PoseStatus status{
      .agreement = message.agreement(),
      .contacts = {contacts.left_foot(), contacts.right_foot(), contacts.left_hand(), contacts.right_hand()}};
  if (message.state() >= v1::Tracking::STATE_SEARCHING && message.state() <= v1::Tracking::STATE_RECOVERING) {
    status.state = static_cast<TrackingState>(message.state() - 1);
  }
  if (message.covariance_size() == RowMajor3f::SizeAtCompileTime) {
    status.covariance = RowMajor3f(message.covariance().data()).cast<double>();
  } else if (!message.covariance().empty()) {
    throw InputError(fmt::format("the covariance has {} numbers instead of 9", message.covariance_size()));
  }
  if (!status.covariance.allFinite() || !std::isfinite(status.agreement)) {
    throw InputError("the covariance or the agreement is not finite");
  }
  return status;
}

void WriteTimeCode(const TimeCode& time_code, v1::TimeCode& message) {
  message.set_hours(time_code.hours);
  message.set_minutes(time_code.minutes);
  message.set_seconds(time_code.seconds);
  message.set_frames(time_code.frames);
  message.set_frame_rate(time_code.frame_rate);
  message.set_drops_frames(time_code.drops_frames);
}

// The roles that the sender states. Those of a later schema are passed over.
Humanoid ReadRoles(const v1::Skeleton& message, const Skeleton& skeleton) {
  Humanoid humanoid = EmptyHumanoid();
  for (int joint = 0; joint < message.joints_size(); ++joint) {
    const int number = message.joints(joint).role();
    if (number < v1::ROLE_HIPS || number > kRoleCount) continue;
    const Role role = kAllRoles[number - 1];
    const std::optional<Role> conflict = humanoid.Has(role) ? role : FindConflict(skeleton, humanoid, role, joint);
    if (conflict) {
      throw InputError(fmt::format("the joint {} cannot be {} if {} is {}", Quote(skeleton.joints[joint].name),
                                   RoleName(role), Quote(skeleton.joints[humanoid[*conflict]].name),
                                   RoleName(*conflict)));
    }
    humanoid.Set(role, joint);
  }
  return humanoid;
}

}  // namespace

void WriteSkeleton(const Rig& rig, v1::Skeleton& message) {
  for (const Joint& joint : rig.skeleton.joints) {
    v1::Joint& written = *message.add_joints();
    written.set_name(CheckedName(joint.name));
    written.set_parent(joint.parent);
    WriteVector(joint.offset, *written.mutable_offset());
    if (joint.end_site) WriteVector(*joint.end_site, *written.mutable_end_site());
  }
  for (const Role role : kAllRoles) {
    if (!rig.humanoid.Has(role)) continue;
    message.mutable_joints(rig.humanoid[role])->set_role(static_cast<v1::Role>(static_cast<int>(role) + 1));
  }
  message.set_height_m(rig.height_m);
}

void WritePose(const ActorPose& actor, v1::Pose& message) {
  if (actor.stamp.unit == SenderStamp::Unit::kSeconds) message.set_time_ns(FromSeconds(actor.stamp.value).count());
  message.mutable_rotations()->Reserve(4 * actor.pose.size());
  message.mutable_translations()->Reserve(3 * actor.pose.size());
  for (const Rigid3d& joint : actor.pose) {
    for (int i = 0; i < 4; ++i) message.add_rotations(joint.rotation.coeffs()[i]);
    for (int i = 0; i < 3; ++i) message.add_translations(joint.translation[i]);
  }
  WriteStatus(actor.status, *message.mutable_tracking());
  if (actor.time_code) WriteTimeCode(*actor.time_code, *message.mutable_time_code());
  for (const BlendShape& shape : actor.face) {
    v1::BlendShape& written = *message.add_face();
    written.set_name(shape.name);
    written.set_weight(shape.weight);
  }
  for (const Prop& prop : actor.props) {
    v1::Prop& written = *message.add_props();
    written.set_name(prop.name);
    WriteVector(prop.world_from_prop.translation, *written.mutable_position());
    for (const double value : prop.world_from_prop.rotation.coeffs()) written.add_rotation(value);
  }
}

SharedRig ReadSkeleton(const v1::Skeleton& message) {
  if (message.joints().empty() || message.joints_size() > kMostRigJoints) {
    throw InputError(
        fmt::format("the skeleton has {} joints instead of 1 to {}", message.joints_size(), kMostRigJoints));
  }
  Skeleton skeleton;
  for (const v1::Joint& joint : message.joints()) {
    const bool is_root = skeleton.joints.empty();
    if (!is_root && (joint.parent() < 0 || joint.parent() >= std::ssize(skeleton.joints))) {
      throw InputError(fmt::format("the parent of the joint {} does not come before it", Quote(joint.name())));
    }
    skeleton.joints.push_back({CheckedName(joint.name()), is_root ? -1 : joint.parent(), ReadVector(joint.offset())});
    if (joint.has_end_site()) skeleton.joints.back().end_site = ReadVector(joint.end_site());
  }
  return MakeRig(skeleton, ReadRoles(message, skeleton));
}

ActorPose ReadPose(const v1::Pose& message, SharedRig rig) {
  const int joints = std::ssize(rig->skeleton.joints);
  if (message.rotations_size() != 4 * joints) {
    throw InputError(fmt::format("the pose has {} numbers in `rotations`, but its {} joints need {}",
                                 message.rotations_size(), joints, 4 * joints));
  }
  const int translations = message.translations_size();
  if (translations != 0 && translations != 3 && translations != 3 * joints) {
    throw InputError(
        fmt::format("the pose has {} numbers in `translations` instead of 0, 3 or {}", translations, 3 * joints));
  }
  ActorPose actor{.pose = ZeroPose(rig->skeleton), .status = ReadStatus(message.tracking())};
  actor.rig = std::move(rig);
  for (int joint = 0; joint < joints; ++joint) {
    const float* const xyzw = &message.rotations()[4 * joint];
    actor.pose[joint].rotation = CheckedRotation({xyzw[3], xyzw[0], xyzw[1], xyzw[2]});
    if (3 * joint >= translations) continue;
    const float* const xyz = &message.translations()[3 * joint];
    actor.pose[joint].translation = CheckedPosition({xyz[0], xyz[1], xyz[2]});
  }
  if (message.has_time_ns()) actor.stamp = {SenderStamp::Unit::kSeconds, ToSeconds(Duration(message.time_ns()))};
  for (const v1::BlendShape& shape : message.face()) AddBlendShape(shape.name(), shape.weight(), actor.face);
  for (const v1::Prop& prop : message.props()) {
    const auto& xyzw = prop.rotation();
    if (xyzw.size() != 4) throw InputError(fmt::format("a prop's rotation has {} numbers instead of 4", xyzw.size()));
    AddProp(prop.name(), {{xyzw[3], xyzw[0], xyzw[1], xyzw[2]}, ReadVector(prop.position())}, actor.props);
  }
  return actor;
}

TimeCode ReadTimeCode(const v1::TimeCode& message) {
  return {static_cast<int>(message.hours()),      static_cast<int>(message.minutes()),
          static_cast<int>(message.seconds()),    static_cast<int>(message.frames()),
          static_cast<int>(message.frame_rate()), message.drops_frames()};
}

}  // namespace driftless::pose_stream
