#pragma once

#include <vector>

#include "tracking/body/performance.h"
#include "tracking/fusion/root_filter.h"
#include "tracking/tracking_summary.h"

namespace driftless {

struct StagedMotion {
  Clip clip;
  std::vector<Placement> path;  // For each frame of motion.
  std::vector<PoseStatus> statuses;
};

// What a frame showed around an actor.
struct Sighting {
  VideoTime time;
  PackedMask mask;
  std::optional<Fix> fix;
};

// One actor's take, placed on the stage.
struct Solution {
  Performance performance;  // With all that was learnt, the scale included.
  Eigen::VectorXd sigmas;   // Of the last epoch's corrections.
  TimeOffset offset;
  StagedMotion motion;
  TrackingSummary summary;
  std::vector<Sighting> sightings;  // If they were kept.
};

// The corrected recording, built up frame by frame and then moved onto the stage.
class CorrectedClip {
 public:
  explicit CorrectedClip(const SuitRecording& suit);

  // For the next frame of motion.
  void Add(const Body& body, const PosedBody& posed);
  void ScaleLengths(std::span<const double> factors) { clip_.ScaleLengths(factors); }
  // `placed` has an entry for each frame that was added. `smoothing_s` is the sigma of the Gaussian on the path.
  StagedMotion PlaceOnStage(std::span<const Placed> placed, double smoothing_s, int look_ahead) &&;

 private:
  Clip clip_;
  int first_frame_;
  int moved_joint_;
  // For each frame added: the moved joint in the body frame, and its parent's frame.
  std::vector<std::pair<Rigid3d, Rigid3d>> body_from_joint_and_parent_from_suit_;
};

// Gives every epoch the scale, and the body its shape.
void ApplyScale(double scale, Performance& performance);
TimeOffset CorrectedOffset(TimeOffset offset, const Corrections& corrections);

// `fixes` are in order of time, and `frames` were looked at.
TrackingSummary Summarise(const Performance& performance, TimeOffset offset, std::span<const Fix> fixes, int frames);

}  // namespace driftless
