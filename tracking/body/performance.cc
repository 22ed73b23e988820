#include "tracking/body/performance.h"

#include <algorithm>

#include "tracking/body/float3.h"

namespace driftless {

namespace {

double ExtentM(const Body& body, const PosedBody& standing) {
  double crown = 0;
  for (const MeshVertex& vertex : body.mesh().vertices) {
    crown = std::max(crown, (standing.body_from_rest[vertex.bones[0]] * ToVector(vertex.rest)).y());
  }
  return crown + standing.Drop();
}

}  // namespace

Performance::Performance(const SuitRecording& suit, Coverage coverage)
    : suit_(&suit),
      body_(suit, coverage),
      epochs_(FindEpochs(suit)),
      corrections_(epochs_.size(), body_.NoCorrections()) {
  PosedBody standing{.parent_from_joint = suit.standing_pose};
  body_.Apply(standing);
  average_extent_m_ = ExtentM(body_, standing);
}

int Performance::EpochAt(SuitTime time) const {
  const auto start_of = [&](const SuitEpoch& epoch) { return suit_->clip.TimeOf(epoch.first_frame); };
  return std::max(0, static_cast<int>(std::ranges::upper_bound(epochs_, time, {}, start_of) - epochs_.begin()) - 1);
}

double Performance::HeightM(int epoch) const {
  Corrections lengths = corrections_[epoch];
  lengths.mountings().setZero();
  PosedBody standing{.parent_from_joint = suit_->standing_pose};
  body_.Correct(lengths, standing.parent_from_joint);
  body_.Apply(standing);
  return suit_->height_m + ExtentM(body_, standing) - average_extent_m_;
}

void Performance::PoseAt(SuitTime time, PosedBody& posed) const {
  const Clip& clip = suit_->clip;
  const int epoch = EpochAt(time);
  Pose& pose = posed.parent_from_joint;
  // Nothing lies between two calibrations, so the frames at an epoch's ends are taken as they are.
  const int last_frame = (epoch + 1 < std::ssize(epochs_) ? epochs_[epoch + 1].first_frame : clip.frame_count()) - 1;
  if (time <= clip.TimeOf(epochs_[epoch].first_frame)) {
    clip.GetPose(epochs_[epoch].first_frame, pose);
  } else if (time >= clip.TimeOf(last_frame)) {
    clip.GetPose(last_frame, pose);
  } else {
    clip.SamplePose(time, pose);
  }
  if (epoch > 0) {
    const int hips = suit_->humanoid[Role::kHips];
    Rigid3d suit_from_parent;
    for (int above = clip.skeleton().joints[hips].parent; above >= 0; above = clip.skeleton().joints[above].parent) {
      suit_from_parent = pose[above] * suit_from_parent;
    }
    pose[hips] = suit_from_parent.Inverse() * epochs_[epoch].steady_from_reported * suit_from_parent * pose[hips];
  }
  body_.Correct(corrections_[epoch], pose);
  body_.Apply(posed);
}

Placement Performance::PlacementAt(SuitTime time, std::span<const Placement> path) const {
  const double frame = std::clamp<double>(ToSeconds(time - start()) / suit_->clip.frame_time_s(), 0, path.size() - 1);
  const Placement& before = path[static_cast<std::size_t>(frame)];
  const Placement& after = path[static_cast<std::size_t>(std::ceil(frame))];
  const double share = frame - std::floor(frame);
  return {before.centre + share * (after.centre - before.centre),
          before.heading_rad + share * TurnBetween(before.heading_rad, after.heading_rad)};
}

}  // namespace driftless
