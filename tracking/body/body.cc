#include "tracking/body/body.h"

#include <algorithm>

namespace driftless {
namespace {

// A ring of 16 vertices shows 99.4 % of a limb's width.
constexpr int kRingSize = 16;
constexpr std::size_t kMaxSensors = 48;

std::vector<Triangle> Triangulate(const BaseMesh& mesh) {
  std::vector<Triangle> triangles;
  for (const std::vector<int>& face : mesh.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) triangles.push_back({face[0], face[i - 1], face[i]});
  }
  return triangles;
}

bool IsOnFoot(Region region) { return region == Region::kFoot || region == Region::kToes; }

// For the point of a node's surface that faces `outwards`.
VertexShape ShapeTowards(const Flesh& flesh, const Eigen::Vector3d& outwards) {
  VertexShape shape{flesh.region, {}};
  shape.by_shape << flesh.axes * (flesh.axes.transpose() * outwards).asDiagonal(), flesh.axes, outwards;
  // Clothes do not thicken a sole.
  if (IsOnFoot(flesh.region)) shape.by_shape(1, Corrections::kShapeSize) = std::max(outwards.y(), 0.0);
  return shape;
}

Eigen::Vector3d Displacement(const VertexShape& shape, const Corrections& corrections) {
  return shape.by_shape.leftCols<Corrections::kShapeSize>() *
             corrections.values.segment<Corrections::kShapeSize>(Corrections::ShapeAt(shape.region)) +
         shape.by_shape.col(Corrections::kShapeSize) * corrections.values[Corrections::kGirth];
}

}  // namespace

double PosedBody::Drop() const {
  double drop = 0;
  for (const Eigen::Vector3d& support : supports) drop = std::max(drop, -support.y());
  for (const Sphere& sphere : spheres) {
    if (sphere.part != kLeftFoot && sphere.part != kRightFoot) drop = std::max(drop, sphere.radius - sphere.centre.y());
  }
  return drop;
}

void AddOnStage(const PosedBody& posed, const Placement& placement, std::vector<Sphere>& spheres) {
  const Rigid3d stage_from_body = placement.StageFromBody();
  for (const Sphere& sphere : posed.spheres)
    spheres.push_back({stage_from_body * sphere.centre, sphere.radius, sphere.part});
}

Body::Body(const SuitRecording& suit, Coverage coverage)
    : skeleton_(suit.clip.skeleton()),
      humanoid_(suit.humanoid),
      standing_pose_(suit.standing_pose),
      coverage_(coverage),
      anatomy_(MakeAnatomy(suit)) {
  const std::vector<Rigid3d> rest_from_joint = WorldPoses(skeleton_, suit.standing_pose);
  const BaseMesh base = BuildSqm(anatomy_.nodes, kRingSize);

  for (std::size_t vertex = 0; vertex < base.positions.size(); ++vertex) {
    const int node = base.nodes[vertex];
    const SkinWeights& weights = anatomy_.weights[node];
    const Eigen::Vector3d& position = base.positions[vertex];
    vertices_.push_back(
        {.rest = position,
         .bones = {BoneFor(weights.joints[0], rest_from_joint), BoneFor(weights.joints[1], rest_from_joint)},
         .first_weight = weights.first_weight,
         .part = anatomy_.parts[node],
         .average = position,
         .shape = ShapeTowards(anatomy_.flesh[node], (position - anatomy_.nodes[node].position).normalized())});
  }
  triangles_ = Triangulate(base);
  AddSpheres(rest_from_joint);
  FindSensors(suit.humanoid[Role::kHips]);
  Reshape(NoCorrections());
  height_over_extent_m_ = suit.height_m - ExtentM(NoCorrections());
}

int Body::BoneFor(int joint, const std::vector<Rigid3d>& rest_from_joint) {
  const auto index = std::ranges::find(bones_, joint, &Bone::joint) - bones_.begin();
  if (index == std::ssize(bones_)) bones_.push_back({joint, rest_from_joint[joint].Inverse()});
  return static_cast<int>(index);
}

void Body::AddSpheres(const std::vector<Rigid3d>& rest_from_joint) {
  for (int index = 0; index < std::ssize(anatomy_.nodes); ++index) {
    const SqmNode& node = anatomy_.nodes[index];
    const SkinWeights& weights = anatomy_.weights[index];
    const int bone = BoneFor(weights.joints[weights.first_weight >= 0.5 ? 0 : 1], rest_from_joint);
    // A long ellipsoid becomes two spheres, so that a torso stays wider than it is deep.
    Eigen::Index longest = 0;
    const double radius = node.ellipsoid.colwise().norm().minCoeff();
    const double spare = node.ellipsoid.colwise().norm().maxCoeff(&longest) - radius;
    const Eigen::Vector3d spread = 0.8 * spare * node.ellipsoid.col(longest).normalized();
    spheres_.push_back({index, bone, {node.position + spread, radius, anatomy_.parts[index]}});
    if (spare > 1e-6) spheres_.push_back({index, bone, {node.position - spread, radius, anatomy_.parts[index]}});
  }
  for (SkinnedSphere& sphere : spheres_) {
    const auto sharers =
        std::ranges::count(spheres_, sphere.average.part, [](const auto& it) { return it.average.part; });
    sphere.mass_share = kPartFacts[sphere.average.part].mass_share / static_cast<double>(sharers);
  }
}

void Body::FindSensors(int hips) {
  std::vector<bool> moves_mesh(skeleton_.joints.size());
  for (const Bone& bone : bones_) {
    for (int joint = bone.joint; joint >= hips; joint = skeleton_.joints[joint].parent) moves_mesh[joint] = true;
  }
  for (int joint = 0; joint < std::ssize(skeleton_.joints); ++joint) {
    const Joint& definition = skeleton_.joints[joint];
    const bool can_be_turned = joint == hips || std::ranges::count_if(definition.channels, IsRotation) == 3;
    const bool has_sensor = moves_mesh[joint] && can_be_turned && sensor_joints_.size() < kMaxSensors;
    const int inherited = definition.parent < 0 ? kNoSensor : sensor_of_joint_[definition.parent];
    sensor_of_joint_.push_back(has_sensor ? static_cast<int>(sensor_joints_.size()) : inherited);
    if (has_sensor) sensor_joints_.push_back(joint);
  }
}

void Body::Reshape(const Corrections& corrections) {
  scale_ = 1 + corrections.values[Corrections::kScale];
  mask_bias_px_ = corrections.values[Corrections::kMaskBias];
  for (BodyVertex& vertex : vertices_)
    vertex.rest = scale_ * (vertex.average + Displacement(vertex.shape, corrections));
  // The spheres' centres give the centre of mass, which would wander if they followed the shape.
  for (SkinnedSphere& sphere : spheres_) {
    const double radius = std::max(sphere.average.radius + corrections.values[Corrections::kGirth], 0.01);
    sphere.shaped = {scale_ * sphere.average.centre, scale_ * radius, sphere.average.part};
  }
  for (int support = 0; support < kSupportCount; ++support) {
    const int node = anatomy_.support_nodes[support];
    const Eigen::Vector3d down = support < kFootSupportCount ? Eigen::Vector3d(0, -1, 0) : Eigen::Vector3d(0, 0, 0);
    const Eigen::Vector3d point = anatomy_.nodes[node].position + anatomy_.nodes[node].ellipsoid * down +
                                  Displacement(ShapeTowards(anatomy_.flesh[node], down), corrections);
    supports_[support] = {std::ranges::find(spheres_, node, &SkinnedSphere::node)->bone, scale_ * point};
  }
}

double Body::LengthFactor(const Corrections& corrections, int joint) const {
  const int sensor = sensor_of_joint_[joint];
  if (sensor == kNoSensor || joint == sensor_joints_.front()) return 1;
  const double stretch = sensor_joints_[sensor] == joint ? corrections.values[Corrections::StretchAt(sensor)] : 0;
  return (1 + corrections.values[Corrections::kScale]) * (1 + stretch);
}

std::vector<double> Body::LengthFactors(const Corrections& corrections) const {
  std::vector<double> factors(skeleton_.joints.size());
  for (int joint = 0; joint < std::ssize(factors); ++joint) factors[joint] = LengthFactor(corrections, joint);
  return factors;
}

// A sensor reports its bone's rotation in the world, so its error does not reach the bones below it.
void Body::Correct(const Corrections& corrections, Pose& pose) const {
  std::array<Eigen::Quaterniond, kMaxSensors> reported, corrected;  // In the suit's axes.
  for (int sensor = 0; sensor < std::ssize(sensor_joints_); ++sensor) {
    Eigen::Quaterniond reported_parent = Eigen::Quaterniond::Identity();
    int above = skeleton_.joints[sensor_joints_[sensor]].parent;
    for (; above >= 0 && (sensor == 0 || sensor_joints_[SensorOf(above)] != above);
         above = skeleton_.joints[above].parent)
      reported_parent = pose[above].rotation * reported_parent;
    const Eigen::Quaterniond parent = sensor == 0 ? reported_parent : corrected[SensorOf(above)] * reported_parent;
    if (sensor > 0) reported_parent = reported[SensorOf(above)] * reported_parent;

    Eigen::Quaterniond& rotation = pose[sensor_joints_[sensor]].rotation;
    reported[sensor] = (reported_parent * rotation).normalized();
    corrected[sensor] = RotationBy(corrections.values.segment<3>(corrections.WanderAt(sensor))) * reported[sensor] *
                        RotationBy(corrections.values.segment<3>(corrections.MountingAt(sensor)));
    rotation = parent.conjugate() * corrected[sensor];
  }
  for (int joint = 0; joint < std::ssize(pose); ++joint) pose[joint].translation *= LengthFactor(corrections, joint);
}

Eigen::Vector3d Body::Skin(const PosedBody& posed, int vertex) const {
  const BodyVertex& skin = vertices_[vertex];
  Eigen::Vector3d first = posed.body_from_rest[skin.bones[0]] * skin.rest;
  if (skin.first_weight == 1) return first;
  return skin.first_weight * first + (1 - skin.first_weight) * (posed.body_from_rest[skin.bones[1]] * skin.rest);
}

double Body::ExtentM(const Corrections& corrections) const {
  PosedBody standing{.parent_from_joint = standing_pose_};
  CorrectAndApply(corrections, standing);
  double crown = 0;
  for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) crown = std::max(crown, Skin(standing, vertex).y());
  return crown + standing.Drop();
}

double Body::HeightM(Corrections corrections) const {
  corrections.sensor_errors().setZero();
  return ExtentM(corrections) + height_over_extent_m_;
}

void Body::Apply(PosedBody& posed) const {
  const Pose& pose = posed.parent_from_joint;
  posed.suit_from_joint.resize(pose.size());
  posed.body_from_rest.resize(bones_.size());
  posed.spheres.resize(spheres_.size());
  ComputeWorldPoses(skeleton_, pose, posed.suit_from_joint);
  for (std::size_t i = 0; i < bones_.size(); ++i) {
    const Rigid3d& joint_from_rest = bones_[i].joint_from_rest;
    posed.body_from_rest[i] = posed.suit_from_joint[bones_[i].joint] *
                              Rigid3d{joint_from_rest.rotation, scale_ * joint_from_rest.translation};
  }

  std::array<int, kPartCount> counts{};
  posed.part_centres.fill(Eigen::Vector3d::Zero());
  for (std::size_t i = 0; i < spheres_.size(); ++i) {
    Sphere& sphere = posed.spheres[i] = spheres_[i].shaped;
    sphere.centre = posed.body_from_rest[spheres_[i].bone] * sphere.centre;
    posed.part_centres[sphere.part] += sphere.centre;
    ++counts[sphere.part];
  }
  posed.centre_in_suit.setZero();
  for (int part = 0; part < kPartCount; ++part) {
    posed.part_centres[part] /= counts[part];
    posed.centre_in_suit += kPartFacts[part].mass_share * posed.part_centres[part];
  }

  for (Rigid3d& transform : posed.body_from_rest) transform.translation -= posed.centre_in_suit;
  for (Sphere& sphere : posed.spheres) sphere.centre -= posed.centre_in_suit;
  for (Eigen::Vector3d& centre : posed.part_centres) centre -= posed.centre_in_suit;
  for (int i = 0; i < kSupportCount; ++i)
    posed.supports[i] = posed.body_from_rest[supports_[i].first] * supports_[i].second;
  for (int i = 0; i < kKeypointCount; ++i)
    posed.key_joints[i] = posed.suit_from_joint[humanoid_[kKeypointRoles[i]]].translation - posed.centre_in_suit;
}

}  // namespace driftless
