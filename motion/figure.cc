#include "motion/figure.h"

#include <algorithm>
#include <array>
#include <utility>

namespace driftless {
namespace {

using enum Role;

constexpr std::array<std::pair<Role, Role>, 4> kLegBones = {{{kLeftUpperLeg, kLeftLowerLeg},
                                                             {kLeftLowerLeg, kLeftFoot},
                                                             {kRightUpperLeg, kRightLowerLeg},
                                                             {kRightLowerLeg, kRightFoot}}};

// A measure as a share of another. Exporters put end sites anywhere, so one out of bounds gives way to the usual share.
struct Proportion {
  double least;
  double usual;
  double most;

  double Judge(double measure, double whole) const {
    return measure >= least * whole && measure <= most * whole ? measure : usual * whole;
  }
};

constexpr Proportion kAnkleHeightPerLeg = {0.04, 0.09, 0.17};
constexpr Proportion kCrownPerHeadHeight = {0.055, 0.085, 0.18};

}  // namespace

Figure::Figure(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& pose)
    : skeleton_(skeleton), humanoid_(humanoid), world_from_joint_(WorldPoses(skeleton, pose)) {}

double Figure::LegLength() const {
  double both_legs = 0;
  for (const auto& [upper, lower] : kLegBones) both_legs += ((*this)[upper] - (*this)[lower]).norm();
  return both_legs / 2;
}

Eigen::Vector3d Figure::LongAxis() const { return ((*this)[kHead] - Between(kLeftFoot, kRightFoot)).normalized(); }

double Figure::Straightness(const Eigen::Vector3d& up) const {
  double least = ((*this)[kHead] - Between(kLeftUpperLeg, kRightUpperLeg)).normalized().dot(up);
  for (const auto& [upper, lower] : kLegBones) {
    least = std::min(least, ((*this)[upper] - (*this)[lower]).normalized().dot(up));
  }
  return least;
}

bool Figure::Stands(const Eigen::Vector3d& up) const {
  constexpr double kLeastStraightness = 0.9;  // 26 degrees: CMU's zero pose spreads each leg by 20.
  constexpr double kSteepestFootSine = 0.85;
  const auto on_tiptoe = [&](Role foot, Role toes) {
    return humanoid_.Has(toes) && ((*this)[foot] - (*this)[toes]).normalized().dot(up) > kSteepestFootSine;
  };
  return Straightness(up) > kLeastStraightness && !on_tiptoe(kLeftFoot, kLeftToes) &&
         !on_tiptoe(kRightFoot, kRightToes);
}

bool Figure::IsSymmetric() const {
  const double tolerance = 0.1 * LegLength();  // Skeletons fitted to an actor differ between the sides.
  const Eigen::Vector3d centre = Between(kLeftUpperLeg, kRightUpperLeg);
  const Eigen::Vector3d across = ((*this)[kLeftUpperArm] - (*this)[kRightUpperArm]).normalized();
  const auto mirrors = [&](Role left, Role right) {
    const Eigen::Vector3d mirrored = (*this)[left] - 2 * ((*this)[left] - centre).dot(across) * across;
    return (mirrored - (*this)[right]).norm() < tolerance;
  };
  return mirrors(kLeftLowerArm, kRightLowerArm) && mirrors(kLeftHand, kRightHand) &&
         mirrors(kLeftLowerLeg, kRightLowerLeg) && mirrors(kLeftFoot, kRightFoot);
}

double Figure::Height() const {
  const double head_height = Between(kLeftFoot, kRightFoot).y() - SoleLevel() + LegLength() + (*this)[kHead].y() -
                             Between(kLeftUpperLeg, kRightUpperLeg).y();
  return head_height + CrownAboveHead(head_height);
}

double Figure::SoleLevel() const {
  return Between(kLeftFoot, kRightFoot).y() - (AnkleHeight(kLeftFoot) + AnkleHeight(kRightFoot)) / 2;
}

double Figure::AnkleHeight(Role foot) const {
  double sole = (*this)[foot].y();
  for (int joint = humanoid_[foot]; joint < std::ssize(skeleton_.joints); ++joint) {
    if (joint != humanoid_[foot] && !DescendsFrom(skeleton_, joint, humanoid_[foot])) continue;
    const Eigen::Vector3d tip = skeleton_.joints[joint].end_site.value_or(Eigen::Vector3d::Zero());
    sole = std::min({sole, world_from_joint_[joint].translation.y(), (world_from_joint_[joint] * tip).y()});
  }
  return kAnkleHeightPerLeg.Judge((*this)[foot].y() - sole, LegLength());
}

// A joint at the crown, such as Rokoko's HeadTip, has an end site in the air above it; only the head's own counts.
double Figure::CrownAboveHead(double head_height) const {
  const int head = humanoid_[kHead];
  double crown = (world_from_joint_[head] * skeleton_.joints[head].end_site.value_or(Eigen::Vector3d::Zero())).y();
  for (int joint = head + 1; joint < std::ssize(skeleton_.joints); ++joint) {
    if (DescendsFrom(skeleton_, joint, head)) crown = std::max(crown, world_from_joint_[joint].translation.y());
  }
  return kCrownPerHeadHeight.Judge(crown - (*this)[kHead].y(), head_height);
}

}  // namespace driftless
