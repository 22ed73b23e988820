#include "tracking/estimation/linkage.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

Vector3d HipsInBody(const Body& body, const PosedBody& posed) {
  return posed.suit_from_joint[body.sensor_joints().front()].translation - posed.centre_in_suit;
}

}  // namespace

Placement HipsOf(const Body& body, const PosedBody& posed, const Placement& centre) {
  return {centre.StageFromBody() * HipsInBody(body, posed), centre.heading_rad};
}

Linkage::Linkage(const Body& body, const Corrections& corrections, const View& view, const Viewpoint& viewpoint,
                 const KeySlots& slots, const Eigen::VectorXd& values)
    : body_(body),
      corrections_(corrections),
      view_(view),
      slots_(slots),
      values_(values),
      small_slots_(SlotsOf({{slots.moment, MomentAt::kSize},
                            {slots.shared, ActorAt::kSize},
                            {slots.shared + CameraInShared(view.camera), CameraAt::kSize}})),
      posed_{.parent_from_joint = view.pose},
      earlier_{.parent_from_joint = view.earlier},
      row_(values.size()) {
  for (PosedBody* posed : {&posed_, &earlier_}) body.CorrectAndApply(corrections, *posed);
  hips_ = HipsInBody(body, posed_);
  earlier_hips_ = HipsInBody(body, earlier_);
  stage_from_body_ = view.hips.StageFromBody() * Rigid3d{.translation = -hips_};
  constexpr double kStepM = 0.1;
  const Vector3d sight = view.hips.centre - viewpoint.position;
  for (std::size_t index = 0; index < kDeforming.size(); ++index) {
    const CameraChange change = CameraChange::Unit(kDeforming[index]);
    for (int axis = 0; axis < 3; ++axis) {
      const Vector3d step = stage_from_body_.rotation * (kStepM * Vector3d::Unit(axis));
      const Vector3d moved =
          viewpoint.Distortion<double>(sight - step, change) - viewpoint.Distortion<double>(sight + step, change);
      deformations_[index].col(axis) = stage_from_body_.rotation.conjugate() * moved / (2 * kStepM);
    }
  }
}

void Linkage::EndRow(double residual, double weight) {
  const int first = slots_.shared + CameraInShared(view_.camera);
  for (int index = CameraAt::kTurn; index < CameraAt::kSize; ++index) row_.Add(first + index, camera_slopes_[index]);
  row_.EndRow(residual + camera_slopes_.dot(values_.segment<CameraAt::kSize>(first)), weight);
  camera_slopes_.setZero();
}

void Linkage::AddTo(Equations& equations, double residual, double weight) {
  EndRow(residual, weight);
  equations.Add(row_);
}

Vector3d Linkage::VelocityOf(int vertex) const {
  return values_.segment<3>(slots_.moment + MomentAt::kVelocity) +
         stage_from_body_.rotation * (body_.Skin(posed_, vertex) - body_.Skin(earlier_, vertex)) /
             ToSeconds(View::kEarlier);
}

std::array<int, kPartCount> Linkage::LowestVertices() const {
  std::array<int, kPartCount> lowest{};
  std::array<double, kPartCount> heights;
  heights.fill(HUGE_VAL);
  for (int vertex = 0; vertex < std::ssize(body_.vertices()); ++vertex) {
    const Part part = body_.vertices()[vertex].part;
    const double height = body_.Skin(posed_, vertex).y();
    if (height >= heights[part]) continue;
    heights[part] = height;
    lowest[part] = vertex;
  }
  return lowest;
}

void Linkage::PullBone(int bone, const Vector3d& point, const Vector3d& before, const Vector3d& pull) {
  row_.Add(slots_.hips, Vector3d(stage_from_body_.rotation * pull));
  row_.Add(slots_.hips + 3, (point - hips_).cross(pull).y());
  const double speed = pull.dot(point - hips_ - before + earlier_hips_) / ToSeconds(View::kEarlier);
  row_.Add(slots_.Of(Corrections::kDelay), Eigen::Vector2d(speed, speed * view_.clock_s));
  camera_slopes_[CameraAt::kDelay] += speed;
  for (std::size_t index = 0; index < kDeforming.size(); ++index)
    camera_slopes_[kDeforming[index]] += pull.dot(deformations_[index] * (point - hips_));

  // Each sensor turns only the piece of the chain between its joint and the next sensor's.
  Vector3d end = point + posed_.centre_in_suit;
  for (int sensor = body_.SensorOf(body_.JointOfBone(bone));;) {
    const int joint = body_.sensor_joints()[sensor];
    const Rigid3d& suit_from_joint = posed_.suit_from_joint[joint];
    const Vector3d torque = (end - suit_from_joint.translation).cross(pull);
    const Vector3d own_torque = suit_from_joint.rotation.conjugate() * torque;
    // The cross products are the first order of a rotation vector's Jacobian.
    const int mounting = corrections_.MountingAt(sensor), wander = corrections_.WanderAt(sensor);
    row_.Add(slots_.Of(mounting),
             Vector3d(own_torque + corrections_.values.segment<3>(mounting).cross(own_torque) / 2));
    row_.Add(slots_.Of(wander), Vector3d(torque - corrections_.values.segment<3>(wander).cross(torque) / 2));
    if (sensor == 0) break;
    const int parent = body_.skeleton().joints[joint].parent, stretch = Corrections::StretchAt(sensor);
    end = suit_from_joint.translation;
    row_.Add(slots_.Of(stretch),
             pull.dot(end - posed_.suit_from_joint[parent].translation) / (1 + corrections_.values[stretch]));
    sensor = body_.SensorOf(parent);
  }
}

void Linkage::PullVertex(int vertex, const Vector3d& pull) {
  const BodyVertex& skin = body_.vertices()[vertex];
  for (int side = 0; side < 2; ++side) {
    const double weight = side == 0 ? skin.first_weight : 1 - skin.first_weight;
    if (weight == 0) continue;
    const int bone = skin.bones[side];
    const Vector3d share = weight * (stage_from_body_.rotation.conjugate() * pull);
    PullBone(bone, posed_.body_from_rest[bone] * skin.rest, earlier_.body_from_rest[bone] * skin.rest, share);
    const Eigen::Vector<double, Corrections::kShapeSize + 1> by_shape =
        skin.shape.by_shape.transpose() * (posed_.body_from_rest[bone].rotation.conjugate() * share);
    row_.Add(slots_.Of(Corrections::ShapeAt(skin.shape.region)), by_shape.head<Corrections::kShapeSize>().eval());
    row_.Add(slots_.Of(Corrections::kGirth), by_shape[Corrections::kShapeSize]);
  }
}

void Linkage::PullCentre(const Vector3d& pull) {
  for (int sphere = 0; sphere < std::ssize(posed_.spheres); ++sphere) {
    PullBone(body_.BoneOfSphere(sphere), posed_.spheres[sphere].centre, earlier_.spheres[sphere].centre,
             body_.MassShareOfSphere(sphere) * (stage_from_body_.rotation.conjugate() * pull));
  }
}

}  // namespace driftless
