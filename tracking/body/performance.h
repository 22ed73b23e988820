#pragma once

#include <span>

#include "tracking/body/body.h"
#include "tracking/body/reported_pose.h"
#include "tracking/body/screening.h"

namespace driftless {

// A recording as a body that can be posed at any moment. A leading rest pose is no part of it.
class Performance {
 public:
  // The recording must have a frame of motion, and outlive this.
  Performance(const SuitRecording& suit, Coverage coverage, Screening screening);
  Performance(const SuitRecording& suit, Coverage coverage) : Performance(suit, coverage, Unscreened(suit)) {}

  const SuitRecording& suit() const { return *suit_; }
  const Body& body() const { return body_; }
  SuitTime start() const { return suit_->clip.TimeOf(suit_->first_motion_frame); }
  SuitTime end() const { return suit_->clip.TimeOf(suit_->clip.frame_count() - 1); }
  bool Covers(SuitTime time) const { return time >= start() - kSlack && time <= end() + kSlack; }
  // Whether the pose then only stands in for the actor's, as the suit was frozen or garbled.
  bool IsHeld(SuitTime time) const;

  const std::vector<SuitEpoch>& epochs() const { return epochs_; }
  int last_epoch() const { return static_cast<int>(epochs_.size()) - 1; }
  int EpochAt(SuitTime time) const;

  // The lengths and mountings apply at once; the shape and the clock are for the caller to apply.
  const Corrections& corrections(int epoch) const { return corrections_[epoch]; }
  Corrections& corrections(int epoch) { return corrections_[epoch]; }
  void Reshape(const Corrections& corrections) { body_.Reshape(corrections); }
  // Sole to crown, standing, as corrected and reshaped.
  double HeightM(int epoch) const { return body_.HeightM(corrections_[epoch]); }

  // These two are not corrected. The lookup refers to this object.
  void Report(int frame, TimeOffset offset, ReportedPose& reported) const;
  PoseLookup PosesOf(int epoch) const;

  void PoseAt(SuitTime time, PosedBody& posed) const;
  // Interpolates a path that has a placement for each frame of motion.
  Placement PlacementAt(SuitTime time, std::span<const Placement> path) const;

 private:
  // Offsets are typed, and frame times stored, to a few digits.
  static constexpr Duration kSlack = std::chrono::milliseconds(1);

  void ReportedAt(int epoch, SuitTime time, Pose& pose) const;

  const SuitRecording* suit_;
  Body body_;
  std::vector<SuitEpoch> epochs_;
  std::vector<Screening::Mark> marks_;
  std::vector<Corrections> corrections_;
};

}  // namespace driftless
