#pragma once

#include <span>

#include "tracking/body/body.h"
#include "tracking/body/reported_pose.h"
#include "tracking/body/screening.h"

namespace driftless {

struct TimedCorrections {
  SuitTime time;
  Corrections corrections;
};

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
  int EpochAt(SuitTime time) const;
  // The nearest frame of motion, counted from the first.
  std::size_t SampleAt(SuitTime time) const;
  SuitTime TimeOfSample(std::size_t sample) const {
    return suit_->clip.TimeOf(suit_->first_motion_frame + static_cast<int>(sample));
  }

  // In order of time, and at least one. The body takes the shape of the last. The clock is for the caller to apply.
  void Correct(std::vector<TimedCorrections> history);
  const std::vector<TimedCorrections>& history() const { return history_; }
  const Corrections& corrections() const { return history_.back().corrections; }
  // Interpolated within an epoch.
  Corrections CorrectionsAt(SuitTime time) const;
  // Sole to crown, standing, as corrected.
  double HeightM() const { return body_.HeightM(corrections()); }

  // These two are not corrected. Beyond the ends of an epoch, its first and last poses are held.
  ReportedPose Report(int frame, TimeOffset offset) const;
  void ReportedAt(int epoch, SuitTime time, Pose& pose) const;

  void PoseAt(SuitTime time, PosedBody& posed) const;
  // Interpolates a path that has a placement for each frame of motion.
  Placement PlacementAt(SuitTime time, std::span<const Placement> path) const;

 private:
  // Offsets are typed, and frame times stored, to a few digits.
  static constexpr Duration kSlack = std::chrono::milliseconds(1);

  const SuitRecording* suit_;
  Body body_;
  std::vector<SuitEpoch> epochs_;
  std::vector<Screening::Mark> marks_;
  std::vector<TimedCorrections> history_;
};

}  // namespace driftless
