#include "server/offline/frame_record.h"

#include <array>
#include <cmath>

namespace driftless {
namespace {

// Not joint 0, which may be a fixed reference node.
Eigen::Vector3d HipsPosition(const Clip& clip, const Humanoid& humanoid, int frame) {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  for (int joint = humanoid[Role::kHips]; joint >= 0; joint = clip.skeleton().joints[joint].parent) {
    position = clip.GetJoint(frame, joint) * position;
  }
  return position;
}

}  // namespace

FrameRecord RecordOf(const SolvedActor& actor, int frame) {
  const SuitRecording& suit = actor.performance->suit();
  const SuitTime time = actor.clip.TimeOf(frame);
  const PoseStatus status =
      frame < suit.first_motion_frame ? PoseStatus() : actor.statuses.at(frame - suit.first_motion_frame);
  return {.frame = frame,
          .time_s = ToSeconds(time.time_since_epoch()),
          .video_time_s = ToSeconds(actor.offset.ToVideo(time).time_since_epoch()),
          .root = HipsPosition(actor.clip, suit.humanoid, frame),
          .suit_root = HipsPosition(suit.clip, suit.humanoid, frame),
          .status = status,
          .radius95_m = status.state == TrackingState::kSearching ? NAN : Radius95(status.covariance)};
}

std::vector<FrameRecord> MotionRecords(const SolvedActor& actor) {
  std::vector<FrameRecord> records;
  for (int frame = actor.performance->suit().first_motion_frame; frame < actor.clip.frame_count(); ++frame) {
    records.push_back(RecordOf(actor, frame));
  }
  return records;
}

std::string_view StateName(TrackingState state) {
  switch (state) {
    case TrackingState::kSearching:
      return "searching";
    case TrackingState::kTracking:
      return "tracking";
    case TrackingState::kCoasting:
      return "coasting";
    case TrackingState::kRecovering:
      return "recovering";
  }
  return "";
}

// Pearson's approximation: the squared distance is taken for a shifted and scaled chi-square with the same first three
// moments. That has 1 to 3 degrees of freedom, and its quantile is interpolated between the whole ones.
double Radius95(const Eigen::Matrix3d& covariance) {
  constexpr std::array kQuantiles = {3.8415, 5.9915, 7.8147};
  const double variance = covariance.trace();
  if (variance <= 0) return 0;
  const Eigen::Matrix3d shape = covariance / variance;
  const double squares = shape.squaredNorm();
  const double cubes = (shape * shape).cwiseProduct(shape).sum();
  const double freedom = std::pow(squares, 3) / (cubes * cubes);
  const double quantile = std::lerp(std::lerp(kQuantiles[0], kQuantiles[1], freedom - 1),
                                    std::lerp(kQuantiles[1], kQuantiles[2], freedom - 2), (freedom - 1) / 2);
  return std::sqrt(variance * (1 + (quantile - freedom) * cubes / squares));
}

}  // namespace driftless
