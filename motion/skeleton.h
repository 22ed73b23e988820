#pragma once

#include <Eigen/Geometry>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace driftless {

struct Rigid3d {
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();

  Eigen::Vector3d operator*(const Eigen::Vector3d& point) const { return rotation * point + translation; }
  Rigid3d operator*(const Rigid3d& other) const { return {rotation * other.rotation, *this * other.translation}; }
  Rigid3d Inverse() const { return {rotation.conjugate(), -(rotation.conjugate() * translation)}; }
};

constexpr double ToDegrees(double angle_rad) { return angle_rad * 180 / std::numbers::pi; }
constexpr double ToRadians(double angle_deg) { return angle_deg * std::numbers::pi / 180; }

// A turn about `axis_rad`, by its length.
inline Eigen::Quaterniond RotationBy(const Eigen::Vector3d& axis_rad) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(axis_rad.norm(), axis_rad.normalized()));
}

// The reverse, the shorter way round.
inline Eigen::Vector3d AxisRadOf(const Eigen::Quaterniond& rotation) {
  const Eigen::AngleAxisd turn(rotation);
  return turn.angle() * turn.axis();
}

// A turn about the vertical axis, anticlockwise seen from above.
inline Eigen::Quaterniond HeadingRotation(double heading_rad) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(heading_rad, Eigen::Vector3d::UnitY()));
}

// The shorter way round, from -pi to pi.
inline double TurnBetween(double from_rad, double to_rad) {
  return std::remainder(to_rad - from_rad, 2 * std::numbers::pi);
}

enum class Channel { kXposition, kYposition, kZposition, kXrotation, kYrotation, kZrotation };

constexpr bool IsRotation(Channel channel) { return channel >= Channel::kXrotation; }
// 0, 1 or 2 for X, Y or Z.
constexpr int AxisOf(Channel channel) { return static_cast<int>(channel) % 3; }

struct Joint {
  std::string name;
  int parent = -1;
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();  // From the parent, in the parent's frame.
  std::optional<Eigen::Vector3d> end_site;
  std::vector<Channel> channels;
};

// Adds whichever of the six channels the joint lacks.
void CompleteChannels(Joint& joint);

// Joint 0 is the root, and parents precede their children.
struct Skeleton {
  std::vector<Joint> joints;
};

// parent_from_joint for each joint; the root's parent is the world.
using Pose = std::vector<Rigid3d>;

// Every joint at its offset, with no rotation.
Pose ZeroPose(const Skeleton& skeleton);

void ComputeWorldPoses(const Skeleton& skeleton, std::span<const Rigid3d> parent_from_joint,
                       std::span<Rigid3d> world_from_joint);
// The same for work that may allocate.
std::vector<Rigid3d> WorldPoses(const Skeleton& skeleton, const Pose& parent_from_joint);

// Of one joint. That of -1 is the world's own.
Rigid3d WorldPose(const Skeleton& skeleton, const Pose& parent_from_joint, int joint);

// No joint descends from itself.
bool DescendsFrom(const Skeleton& skeleton, int joint, int ancestor);

// Goes a `share` of the way to `other`.
inline void BlendTowards(const Rigid3d& other, double share, Rigid3d& joint) {
  joint.rotation = joint.rotation.slerp(share, other.rotation);
  joint.translation += share * (other.translation - joint.translation);
}

inline void BlendTowards(const Pose& other, double share, Pose& pose) {
  for (std::size_t joint = 0; joint < pose.size(); ++joint) BlendTowards(other[joint], share, pose[joint]);
}

// Importers tell joints apart by name. A joint without one, or with that of an earlier joint, gets its index added.
void MakeNamesUnique(Skeleton& skeleton);

// Also replaces blanks, braces and control characters: a stream's names may hold anything, and BVH has no quoting.
void MakeNamesWords(Skeleton& skeleton);

}  // namespace driftless
