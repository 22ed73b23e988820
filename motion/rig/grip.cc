#include "motion/rig/grip.h"

#include <algorithm>
#include <array>

#include "base/numeric.h"
#include "motion/survey.h"

namespace driftless {
namespace {

// A part, the point of it that a prop's distance counts from, and how much further that may be than another part's.
struct Carrier {
  Role role, mirrored;
  std::array<double, 3> point;
  double favour = 0;
};

// Lengths here are shares of the leg's, which is some 0.85 m.
constexpr Carrier kCarriers[] = {{Role::kLeftHand, Role::kRightHand, {0.1, 0, 0}, 0.25},
                                 {Role::kRightHand, Role::kLeftHand, {-0.1, 0, 0}, 0.25},
                                 {Role::kLeftLowerArm, Role::kRightLowerArm, {0.1, 0, 0}},
                                 {Role::kRightLowerArm, Role::kLeftLowerArm, {-0.1, 0, 0}},
                                 {Role::kLeftFoot, Role::kRightFoot, {0, 0, 0.1}},
                                 {Role::kRightFoot, Role::kLeftFoot, {0, 0, 0.1}},
                                 {Role::kHead, Role::kHead, {0, 0.1, 0}, 0.1},
                                 {Role::kHips, Role::kHips, {0, 0, 0}}};
constexpr double kOutOfReach = 0.45;
constexpr double kAsNear = 0.06;

// Unlike RestLegLength, it allocates nothing.
double LeftLegLength(const Rig& rig) {
  const Eigen::Vector3d knee = RestPosition(rig, Role::kLeftLowerLeg);
  return (RestPosition(rig, Role::kLeftUpperLeg) - knee).norm() + (RestPosition(rig, Role::kLeftFoot) - knee).norm();
}

Rigid3d WorldFromCarrier(const Rig& rig, const Pose& pose, std::optional<Role> carrier, const Grip& grip) {
  if (carrier) return WorldPose(rig.skeleton, pose, rig.humanoid[*carrier]);
  const auto& [rotation, place] = pose[0];
  return {ShortestTurn(rotation * grip.up_in_hips, Eigen::Vector3d::UnitY()) * rotation, {place.x(), 0, place.z()}};
}

}  // namespace

Grip GripOf(const Rig& rig, const Pose& pose, const Rigid3d& world_from_prop) {
  Grip grip{.up_in_hips = pose[0].rotation.conjugate() * Eigen::Vector3d::UnitY()};
  const double leg_m = LeftLegLength(rig);
  std::array<Grip::Hold, std::size(kCarriers) + 1> holds;
  std::array<double, holds.size()> distances{};
  distances.back() = kOutOfReach;
  for (std::size_t index = 0; index < holds.size(); ++index) {
    Grip::Hold& hold = holds[index];
    if (index < std::size(kCarriers)) hold.carrier = kCarriers[index].role;
    hold.carrier_from_prop = WorldFromCarrier(rig, pose, hold.carrier, grip).Inverse() * world_from_prop;
    hold.carrier_from_prop.translation /= leg_m;
    if (!hold.carrier) continue;
    const Eigen::Vector3d point(kCarriers[index].point.data());
    distances[index] = (hold.carrier_from_prop.translation - point).norm() - kCarriers[index].favour;
  }
  const double least = std::ranges::min(distances);
  double sum = 0;
  for (std::size_t index = 0; index < holds.size(); ++index) {
    sum += holds[index].weight = Smoothstep(kAsNear, 0, distances[index] - least);
    if (holds[index].weight != 0) grip.holds.push_back(holds[index]);
  }
  for (Grip::Hold& hold : grip.holds) hold.weight /= sum;
  return grip;
}

Rigid3d PlaceGrip(const Rig& rig, const Pose& pose, const Grip& grip) {
  const double leg_m = LeftLegLength(rig);
  Rigid3d mean;
  double sum = 0;
  for (const auto& [carrier, weight, carrier_from_prop] : grip.holds) {
    const Rigid3d place = WorldFromCarrier(rig, pose, carrier, grip) *
                          Rigid3d{carrier_from_prop.rotation, leg_m * carrier_from_prop.translation};
    sum += weight;
    BlendTowards(place, weight / sum, mean);
  }
  return mean;
}

std::vector<Grip> GripsOf(const ActorPose& actor) {
  std::vector<Grip> grips;
  grips.reserve(actor.props.size());
  for (const Prop& prop : actor.props) grips.push_back(GripOf(*actor.rig, actor.pose, prop.world_from_prop));
  return grips;
}

void PlaceProps(std::span<const Grip> grips, ActorPose& actor) {
  for (std::size_t prop = 0; prop < grips.size(); ++prop)
    actor.props[prop].world_from_prop = PlaceGrip(*actor.rig, actor.pose, grips[prop]);
}

Grip BlendGrips(Grip from, const Grip& to, double share) {
  if (share <= 0) return from;
  if (share >= 1) return to;
  for (Grip::Hold& hold : from.holds) hold.weight *= 1 - share;
  for (Grip::Hold hold : to.holds) {
    hold.weight *= share;
    const auto same = std::ranges::find(from.holds, hold.carrier, &Grip::Hold::carrier);
    if (same == from.holds.end()) {
      from.holds.push_back(hold);
    } else {
      same->weight += hold.weight;
      BlendTowards(hold.carrier_from_prop, hold.weight / same->weight, same->carrier_from_prop);
    }
  }
  from.up_in_hips =
      Eigen::Quaterniond::Identity().slerp(share, ShortestTurn(from.up_in_hips, to.up_in_hips)) * from.up_in_hips;
  return from;
}

Grip MirroredGrip(Grip grip) {
  grip.up_in_hips.x() *= -1;
  for (Grip::Hold& hold : grip.holds) {
    if (hold.carrier) hold.carrier = std::ranges::find(kCarriers, *hold.carrier, &Carrier::role)->mirrored;
    hold.carrier_from_prop.translation.x() *= -1;
    hold.carrier_from_prop.rotation.vec().tail<2>() *= -1;
  }
  return grip;
}

}  // namespace driftless
