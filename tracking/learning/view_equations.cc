#include "tracking/learning/view_equations.h"

#include <Eigen/LU>

#include "cuda/contract/backend.h"
#include "cuda/contract/formulas.h"
#include "tracking/body/float3.h"
#include "tracking/chamfer/part_models.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

constexpr Duration kVelocityStep = std::chrono::milliseconds(10);
// Only to keep a step finite where the picture says nothing.
constexpr double kShiftSigmaM = 0.3;
constexpr double kTurnSigmaRad = 0.1;
// The columns after the corrections'.
constexpr int kPlacementSize = 4;

// The derivatives of one residual, few of which are not zero.
class SparseRow {
 public:
  explicit SparseRow(Eigen::Index size) : values_(Eigen::VectorXd::Zero(size)), is_used_(size) {}

  template <typename Values>
  void Add(int first_column, const Values& values) {
    for (int index = 0; index < values.size(); ++index) Add(first_column + index, values[index]);
  }
  void Add(int column, double value) {
    if (is_used_[column] == 0) columns_.push_back(column);
    is_used_[column] = 1;
    values_[column] += value;
  }

  // Leaves the row empty.
  void MoveInto(double weight, double residual, Eigen::MatrixXd& lower_hessian, Eigen::VectorXd& gradient) {
    std::ranges::sort(columns_);
    for (auto column = columns_.begin(); column != columns_.end(); ++column) {
      const double weighted = weight * values_[*column];
      gradient[*column] += weighted * residual;
      double* entries = lower_hessian.col(*column).data();
      for (auto row = column; row != columns_.end(); ++row) entries[*row] += weighted * values_[*row];
      values_[*column] = 0;
      is_used_[*column] = 0;
    }
    columns_.clear();
  }

 private:
  Eigen::VectorXd values_;
  std::vector<std::uint8_t> is_used_;
  std::vector<int> columns_;
};

// A body in one pose, and how its vertices move with the corrections.
struct Linkage {
  const Body& body;
  const Corrections& corrections;
  const PosedBody& posed;
  const PosedBody& earlier;
  double time_s;

  // `pull` is the residual's derivative by the position that this bone gives the vertex, in the suit's axes.
  void AddBone(int vertex, int bone, const Vector3d& pull, SparseRow& row) const {
    const Vector3d rest = ToVector(body.mesh().vertices[vertex].rest);
    const Vector3d in_body = posed.body_from_rest[bone] * rest;
    const double speed = pull.dot(in_body - earlier.body_from_rest[bone] * rest) / ToSeconds(kVelocityStep);
    row.Add(Corrections::kDelay, Eigen::Vector2d(speed, speed * time_s));

    const Body::VertexShape& shape = body.ShapeOf(vertex);
    const Eigen::Matrix<double, Corrections::kShapeSize + 1, 1> by_shape =
        shape.by_shape.transpose() * (posed.body_from_rest[bone].rotation.conjugate() * pull);
    row.Add(Corrections::ShapeAt(shape.region), by_shape.head<Corrections::kShapeSize>());
    row.Add(Corrections::kGirth, by_shape[Corrections::kShapeSize]);

    // Each sensor turns only the piece of the chain between its joint and the next sensor's.
    Vector3d end = in_body + posed.centre_in_suit;
    for (int sensor = body.SensorOf(body.JointOfBone(bone));;) {
      const int joint = body.sensor_joints()[sensor];
      const Rigid3d& suit_from_joint = posed.suit_from_joint[joint];
      row.Add(corrections.MountingAt(sensor),
              Vector3d(suit_from_joint.rotation.conjugate() * (end - suit_from_joint.translation).cross(pull)));
      if (sensor == 0) break;
      const int parent = body.skeleton().joints[joint].parent;
      end = suit_from_joint.translation;
      row.Add(Corrections::StretchAt(sensor), pull.dot(end - posed.suit_from_joint[parent].translation));
      sensor = body.SensorOf(parent);
    }
  }

  void AddVertex(int vertex, const Vector3d& pull, SparseRow& row) const {
    const MeshVertex& skin = body.mesh().vertices[vertex];
    if (skin.first_weight > 0) AddBone(vertex, skin.bones[0], skin.first_weight * pull, row);
    if (skin.first_weight < 1) AddBone(vertex, skin.bones[1], (1 - skin.first_weight) * pull, row);
  }
};

ViewEquations WithoutPlacement(const Eigen::MatrixXd& hessian, const Eigen::VectorXd& gradient,
                               const Eigen::VectorXd& at) {
  const Eigen::Index size = at.size();
  Eigen::Matrix4d own = hessian.bottomRightCorner<kPlacementSize, kPlacementSize>().selfadjointView<Eigen::Lower>();
  own.diagonal() += Eigen::Vector4d(kShiftSigmaM, kShiftSigmaM, kShiftSigmaM, kTurnSigmaRad).cwiseAbs2().cwiseInverse();
  const Eigen::MatrixXd mixed = hessian.bottomLeftCorner(kPlacementSize, size);
  ViewEquations equations{.hessian = hessian.topLeftCorner(size, size),
                          .at = at,
                          .move = -own.inverse() * gradient.tail<kPlacementSize>(),
                          .move_by_corrections = -own.inverse() * mixed};
  equations.hessian.noalias() += mixed.transpose() * equations.move_by_corrections;
  equations.right =
      equations.hessian.selfadjointView<Eigen::Lower>() * at - gradient.head(size) - mixed.transpose() * equations.move;
  return equations;
}

}  // namespace

Placement ViewEquations::Moved(const Placement& placement, const Eigen::VectorXd& corrections) const {
  const Eigen::Vector4d step = move + move_by_corrections * (corrections - at);
  return {placement.centre + step.head<3>(), placement.heading_rad + step[3]};
}

SuitTime CorrectedTime(SuitTime time, const Corrections& corrections) {
  return time + FromSeconds(corrections.values[Corrections::kDelay] +
                            corrections.values[Corrections::kDrift] * ToSeconds(time.time_since_epoch()));
}

ViewEquations ViewLineariser::Linearise(const Body& body, const Corrections& corrections, const KeyView& view,
                                        double residual_scale_m, const std::array<double, kPartCount>& weights) {
  const SuitTime time = CorrectedTime(view.time, corrections);
  view.poses(time, posed_.parent_from_joint);
  view.poses(time - kVelocityStep, earlier_.parent_from_joint);
  for (PosedBody* posed : {&posed_, &earlier_}) body.CorrectAndApply(corrections, *posed);
  const Linkage linkage{body, corrections, posed_, earlier_, ToSeconds(view.time.time_since_epoch())};

  // The placement holds the hips still, as the derivatives do; the centre of mass would move with the corrections.
  const Vector3d hips_in_body =
      posed_.suit_from_joint[body.sensor_joints().front()].translation - posed_.centre_in_suit;
  const Rigid3d camera_from_hips = camera_.camera_from_stage * view.placement.StageFromBody();
  view.mask.Unpack(mask_);
  const Grid grid = grids_.GridOf(mask_.window);
  field_.Compute(grid.width, grid.height, mask_.cells);
  std::array<Affine, kMaxBones> room;
  silhouette_.Render(grid, grids_.CoversOf(view.others, grid),
                     BonesInCamera(posed_, camera_from_hips * Rigid3d{.translation = -hips_in_body}, room));

  const Eigen::Index size = corrections.values.size();
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(size + kPlacementSize, size + kPlacementSize);
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(size + kPlacementSize);
  SparseRow row(size + kPlacementSize);
  Probes probes;
  PlaceProbes(posed_, camera_from_hips * Rigid3d{.translation = -hips_in_body}, probes);
  const std::array<double, kMaxParts> presence = Presence(grid, mask_.cells, probes, {});
  for (std::size_t index = 0; index < silhouette_.outline().size(); ++index) {
    const OutlinePoint& point = silhouette_.outline()[index];
    const double pixel_m = point.position.z / camera_.fx;
    PartSums alone;
    AddPoint(grid, field_.distances().data(), point, {.margin = static_cast<float>(body.mask_bias_px() * pixel_m)},
             static_cast<float>(residual_scale_m), alone);
    const double weight = alone.matched_length;
    if (weight < 0.01 * point.length || presence[point.part] == 0) continue;
    // The sums' last column is the margin's, whose derivative is 1.
    const Vector3d in_camera = Vector3d(alone.hessian[3], alone.hessian[6], alone.hessian[8]) / weight;
    const Vector3d pull = camera_from_hips.rotation.conjugate() * in_camera;
    for (const int vertex : silhouette_.outline_ends()[index]) linkage.AddVertex(vertex, pull / 2, row);
    row.Add(Corrections::kMaskBias, pixel_m);
    row.Add(static_cast<int>(size), Vector3d(camera_.camera_from_stage.rotation.conjugate() * in_camera));
    row.Add(static_cast<int>(size) + 3, (camera_from_hips.Inverse() * ToVector(point.position)).cross(pull).y());
    row.MoveInto(weights[point.part] * presence[point.part] * weight, alone.gradient[3] / weight, hessian, gradient);
  }
  ViewEquations equations =
      WithoutPlacement(kInformationPerMetre * hessian, kInformationPerMetre * gradient, corrections.values);
  std::copy_n(presence.begin(), kPartCount, equations.presence.begin());
  return equations;
}

}  // namespace driftless
