#include "tracking/body/anatomy.h"

#include <algorithm>
#include <initializer_list>

#include "motion/figure.h"

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

// The lengths below are metres on a person of this height. Radii are sideways, up and forwards.
constexpr double kNominalHeight = 1.75;

struct Section {
  double along;  // From the bone's joint, as a share of its length.
  double radius;
  Region region;
};

struct Limb {
  Role upper, lower, end;
  Part first_part;
  int side;  // 0 is the left.
};

class AnatomyBuilder {
 public:
  explicit AnatomyBuilder(const SuitRecording& suit)
      : suit_(suit),
        world_(WorldPoses(suit.clip.skeleton(), suit.standing_pose)),
        scale_(suit.height_m / kNominalHeight) {
    hips_ = (At(Role::kLeftUpperLeg) + At(Role::kRightUpperLeg)) / 2;
    shoulders_ = (At(Role::kLeftUpperArm) + At(Role::kRightUpperArm)) / 2;
    axes_ = LevelAxes((At(Role::kLeftUpperLeg) - At(Role::kRightUpperLeg)).cross(Vector3d::UnitY()));
    sole_ = Figure(suit.clip.skeleton(), suit.humanoid, suit.standing_pose).SoleLevel();
  }

  Anatomy Build() && {
    const int pelvis = AddTorso(-1, 0.08, {0.172, 0.11, 0.122}, -0.008, kPelvis, Region::kHips);
    int node = AddTorso(pelvis, 0.28, {0.152, 0.1, 0.106}, 0.01, kPelvis, Region::kWaist);
    node = AddTorso(node, 0.44, {0.138, 0.1, 0.1}, 0.02, kPelvis, Region::kWaist);
    node = AddTorso(node, 0.6, {0.149, 0.1, 0.112}, 0.02, kChest, Region::kChest);
    const int chest = AddTorso(node, 0.88, {0.21, 0.13, 0.12}, 0.01, kChest, Region::kShoulders);
    AddHead(chest);
    AddArm(chest, {Role::kLeftUpperArm, Role::kLeftLowerArm, Role::kLeftHand, kLeftUpperArm, 0});
    AddArm(chest, {Role::kRightUpperArm, Role::kRightLowerArm, Role::kRightHand, kRightUpperArm, 1});
    AddLeg(pelvis, {Role::kLeftUpperLeg, Role::kLeftLowerLeg, Role::kLeftFoot, kLeftThigh, 0}, Role::kLeftToes);
    AddLeg(pelvis, {Role::kRightUpperLeg, Role::kRightLowerLeg, Role::kRightFoot, kRightThigh, 1}, Role::kRightToes);
    return std::move(anatomy_);
  }

 private:
  static Matrix3d LevelAxes(const Vector3d& forward) {
    const Vector3d left = Vector3d::UnitY().cross(forward).normalized();
    return (Matrix3d() << left, Vector3d::UnitY(), left.cross(Vector3d::UnitY())).finished();
  }

  int JointOf(Role role) const { return suit_.humanoid[role]; }
  int ParentOf(int joint) const { return suit_.clip.skeleton().joints[joint].parent; }
  const Vector3d& At(Role role) const { return world_[JointOf(role)].translation; }
  SkinWeights Rigid(Role role) const { return {{JointOf(role), JointOf(role)}, 1}; }

  int Add(int parent, const Vector3d& position, const Matrix3d& axes, const Vector3d& radii, SkinWeights weights,
          int part) {
    anatomy_.nodes.push_back({parent, position, axes * (scale_ * radii).asDiagonal() * axes.transpose()});
    anatomy_.weights.push_back(weights);
    anatomy_.flesh.push_back(flesh_);
    anatomy_.parts.push_back(static_cast<Part>(part));
    return static_cast<int>(anatomy_.nodes.size()) - 1;
  }

  int AddRound(int parent, const Vector3d& position, double radius, SkinWeights weights, int part) {
    return Add(parent, position, axes_, Vector3d::Constant(radius), weights, part);
  }

  // Vendors have three to ten joints between hips and head. The one nearest in height shares a node with its parent.
  SkinWeights SpineWeights(double height) const {
    const auto above = [&](int joint) { return height - world_[joint].translation.y(); };
    int nearest = JointOf(Role::kHead);
    for (int joint = nearest; joint != JointOf(Role::kHips); joint = ParentOf(joint)) {
      if (std::abs(above(joint)) < std::abs(above(nearest))) nearest = joint;
    }
    return {{nearest, ParentOf(nearest)}, std::clamp(0.5 + above(nearest) / (0.1 * scale_), 0.0, 1.0)};
  }

  // Vendors put the spine at the back or in the middle, so the torso follows the line from hip to shoulder joints.
  int AddTorso(int parent, double along, const Vector3d& radii, double forward, Part part, Region region) {
    flesh_ = {region, axes_};
    const Vector3d position = hips_ + along * (shoulders_ - hips_) + forward * scale_ * axes_.col(2);
    return Add(parent, position, axes_, radii, parent < 0 ? Rigid(Role::kHips) : SpineWeights(position.y()), part);
  }

  void AddHead(int chest) {
    Vector3d crown = At(Role::kHead);
    crown.y() = sole_ + suit_.height_m;
    const auto below_crown = [&](double down, double forward) -> Vector3d {
      return crown + scale_ * (axes_ * Vector3d(0, -down, forward));
    };
    const Vector3d jaw = below_crown(0.185, 0.015);
    const Vector3d neck = shoulders_ + 0.6 * (below_crown(0.185, -0.01) - shoulders_);
    flesh_.region = Region::kNeck;
    int node = AddRound(chest, neck, 0.058, SpineWeights(neck.y()), kHead);
    flesh_.region = Region::kHead;
    node = Add(node, jaw, axes_, {0.068, 0.08, 0.09}, Rigid(Role::kHead), kHead);
    Add(node, below_crown(0.095, 0.01), axes_, {0.085, 0.098, 0.107}, Rigid(Role::kHead), kHead);
  }

  // A section at the bone's own joint is carried half by the bone before.
  int AddBone(int node, Role from, Role to, int joint_before, std::initializer_list<Section> sections, int part,
              int side) {
    const Vector3d up = (At(from) - At(to)).normalized();
    const Vector3d left = (up.cross(axes_.col(2)) + 1e-3 * up.unitOrthogonal()).normalized();
    flesh_.axes << (1 - 2 * side) * left, up, left.cross(up);
    for (const auto& [along, radius, region] : sections) {
      flesh_.region = region;
      const SkinWeights weights{{JointOf(from), joint_before}, along == 0 ? 0.5 : 1};
      node = AddRound(node, At(from) + along * (At(to) - At(from)), radius, weights, part);
    }
    return node;
  }

  void AddArm(int chest, const Limb& arm) {
    using Region::kForearm, Region::kHand, Region::kShoulderCap, Region::kUpperArm;
    int node = AddBone(
        chest, arm.upper, arm.lower, ParentOf(JointOf(arm.upper)),
        {{0, 0.058, kShoulderCap}, {0.25, 0.052, kUpperArm}, {0.55, 0.046, kUpperArm}, {0.82, 0.041, kUpperArm}},
        arm.first_part, arm.side);
    node = AddBone(node, arm.lower, arm.end, JointOf(arm.upper),
                   {{0, 0.042, kForearm}, {0.22, 0.041, kForearm}, {0.55, 0.034, kForearm}, {0.9, 0.026, kForearm}},
                   arm.first_part + 1, arm.side);
    flesh_.region = kHand;
    // Fingers are thin and mostly curled, so the hand is a short mitten.
    const Vector3d reach = scale_ * (At(arm.end) - At(arm.lower)).normalized();
    node = AddRound(node, At(arm.end) + 0.01 * reach, 0.027, {{JointOf(arm.end), JointOf(arm.lower)}, 0.5},
                    arm.first_part + 2);
    node = AddRound(node, At(arm.end) + 0.065 * reach, 0.034, Rigid(arm.end), arm.first_part + 2);
    anatomy_.support_nodes[kFootSupportCount + arm.side] = node;
    AddRound(node, At(arm.end) + 0.125 * reach, 0.028, Rigid(arm.end), arm.first_part + 2);
  }

  void AddLeg(int pelvis, const Limb& leg, Role toes) {
    using Region::kAnkle, Region::kCalf, Region::kKnee, Region::kThigh;
    int node = AddBone(pelvis, leg.upper, leg.lower, JointOf(Role::kHips),
                       {{0.3, 0.087, kThigh}, {0.58, 0.074, kThigh}, {0.84, 0.059, kKnee}}, leg.first_part, leg.side);
    node = AddBone(
        node, leg.lower, leg.end, JointOf(leg.upper),
        {{0, 0.058, kKnee}, {0.16, 0.057, kCalf}, {0.36, 0.059, kCalf}, {0.64, 0.045, kAnkle}, {0.88, 0.036, kAnkle}},
        leg.first_part + 1, leg.side);

    const bool has_toes = suit_.humanoid.Has(toes);
    const Matrix3d axes = has_toes ? LevelAxes(At(toes) - At(leg.end) + 0.01 * axes_.col(2)) : axes_;
    const Vector3d under_ankle(At(leg.end).x(), sole_, At(leg.end).z());
    const auto add_on_sole = [&](int parent, double forward, const Vector3d& radii, SkinWeights weights) {
      return Add(parent, under_ankle + scale_ * (axes * Vector3d(0, radii.y(), forward)), axes, radii, weights,
                 leg.first_part + 2);
    };
    flesh_ = {Region::kFoot, axes * Vector3d(1 - 2 * leg.side, 1, 1).asDiagonal()};
    const int ankle = add_on_sole(node, 0.005, {0.038, 0.048, 0.05}, Rigid(leg.end));
    anatomy_.support_nodes[2 * leg.side] = add_on_sole(ankle, -0.032, {0.033, 0.033, 0.03}, Rigid(leg.end));
    node = add_on_sole(ankle, 0.075, {0.042, 0.033, 0.033}, Rigid(leg.end));
    const Role front = has_toes ? toes : leg.end;
    flesh_.region = Region::kToes;
    node = anatomy_.support_nodes[2 * leg.side + 1] =
        add_on_sole(node, 0.13, {0.046, 0.022, 0.022}, {{JointOf(front), JointOf(leg.end)}, 0.5});
    add_on_sole(node, 0.17, {0.04, 0.016, 0.03}, Rigid(front));
  }

  const SuitRecording& suit_;
  std::vector<Rigid3d> world_;
  double scale_;
  Vector3d hips_;
  Vector3d shoulders_;
  Matrix3d axes_;  // Left, up, forward.
  double sole_ = 0;
  Flesh flesh_{};  // Of the nodes being added.
  Anatomy anatomy_;
};

}  // namespace

Anatomy MakeAnatomy(const SuitRecording& suit) { return AnatomyBuilder(suit).Build(); }

}  // namespace driftless
