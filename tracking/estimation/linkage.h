#pragma once

#include "calibration/camera_path.h"
#include "tracking/estimation/terms/term.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// A frame to learn from, at a key.
struct View {
  static constexpr Duration kEarlier = std::chrono::milliseconds(10);

  int camera = 0;
  double clock_s = 0;  // Since the suit's start.
  double age_s = 0;    // Before the key's moment.
  double weight = 1;   // Beside that of a view whose errors are its own.
  Pose pose, earlier;  // As the suit reported them.
  const Mask* mask = nullptr;
  std::span<const Sphere> others;
  // Where the frame shows them. The derivatives hold the hips still; the centre would move with the corrections.
  Placement hips;
  CameraMove move;
  bool is_crossed = false;  // Another camera sees the actor too, from aside.
};

Placement HipsOf(const Body& body, const PosedBody& posed, const Placement& centre);

// Where a key's unknowns are, among the equations of the whole problem.
struct KeySlots {
  static constexpr int kPlacementSize = 4;

  int Of(int correction) const {
    return correction < first_wander ? corrections + correction : wander + correction - first_wander;
  }

  int moment, hips, wander;  // Its own,
  int shared, corrections;   // and those of all keys.
  int first_wander;          // Among the corrections.
};

// The body in one view, and how its points move with the unknowns. These are the only Jacobians that are written by
// hand. A residual is derived by saying how it pulls at points: its derivative by their places on the stage.
class Linkage {
 public:
  static constexpr int kSmallSize = MomentAt::kSize + SharedSize(1), kColumns = 3 + kSmallSize;

  // The body has the corrections' shape. All must outlive this.
  Linkage(const Body& body, const Corrections& corrections, const View& view, const Viewpoint& viewpoint,
          const KeySlots& slots, const Eigen::VectorXd& values);

  const View& view() const { return view_; }
  const KeySlots& slots() const { return slots_; }
  const PosedBody& posed() const { return posed_; }
  const Rigid3d& stage_from_body() const { return stage_from_body_; }
  SparseRows& row() { return row_; }

  Eigen::Vector3d Vertex(int vertex) const { return stage_from_body_ * body_.Skin(posed_, vertex); }
  Eigen::Vector3d VelocityOf(int vertex) const;
  std::array<int, kPartCount> LowestVertices() const;

  // These add to the row.
  void PullVertex(int vertex, const Eigen::Vector3d& pull);
  void PullCentre(const Eigen::Vector3d& pull);
  // Ends the row. The residual is that of the body as the calibration would see it.
  void EndRow(double residual, double weight);
  // The same, and adds all rows that have ended.
  void AddTo(Equations& equations, double residual, double weight);

  // For a term of one row in a point, the moment, the actor and the camera.
  auto Linearise(const auto& term, const Eigen::Vector3d& point) const {
    Eigen::Vector<double, kColumns> at;
    at << point, values_(small_slots_);
    return driftless::Linearise(term, at, Block<3>{0}, MomentBlock{3}, ActorBlock{3 + MomentAt::kSize},
                                CameraBlock{3 + MomentAt::kSize + ActorAt::kSize});
  }
  // Adds its derivatives by those unknowns to the row, and returns its pull at the point.
  Eigen::Vector3d PullOnUnknowns(const auto& linearised) {
    for (int index = 0; index < kSmallSize; ++index) row_.Add(small_slots_[index], linearised.jacobian[3 + index]);
    return linearised.jacobian.template head<3>();
  }

 private:
  // The point is in the body frame, where it was at `before` earlier. The pull is in the suit's axes.
  void PullBone(int bone, const Eigen::Vector3d& point, const Eigen::Vector3d& before, const Eigen::Vector3d& pull);

  const Body& body_;
  const Corrections& corrections_;
  const View& view_;
  const KeySlots slots_;
  const Eigen::VectorXd& values_;
  FewSlots small_slots_;
  PosedBody posed_, earlier_;
  Eigen::Vector3d hips_, earlier_hips_;  // In the body frame.
  Rigid3d stage_from_body_;
  SparseRows row_;
  // A turn of the camera, a zoom and a bulge deform the body about its hips. These are in the suit's axes.
  static constexpr std::array kDeforming = {CameraAt::kTurn, CameraAt::kTurn + 2, CameraAt::kZoom, CameraAt::kBulge};
  std::array<Eigen::Matrix3d, kDeforming.size()> deformations_;
  CameraChange camera_slopes_ = CameraChange::Zero();  // Of the row so far.
};

}  // namespace driftless
