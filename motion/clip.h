#pragma once

#include <span>
#include <vector>

#include "base/time.h"
#include "motion/skeleton.h"

namespace driftless {

// Evenly sampled motion, kept as BVH channels so that joints nobody edits are written back as they came.
// Angles are degrees. Position channels replace the joint's offset.
class Clip {
 public:
  // `values` holds every channel of every joint, frame after frame.
  Clip(Skeleton skeleton, double frame_time_s, std::vector<double> values);

  // With every channel at zero.
  static Clip OfFrames(Skeleton skeleton, double frame_time_s, int frame_count);

  const Skeleton& skeleton() const { return skeleton_; }
  double frame_time_s() const { return frame_time_s_; }
  int frame_count() const;
  SuitTime TimeOf(int frame) const { return SuitTime(FromSeconds(frame * frame_time_s_)); }
  std::span<const double> Values(int frame) const;

  Rigid3d GetJoint(int frame, int joint) const;  // parent_from_joint.
  // These two size `pose`, and allocate nothing once it has that size.
  void GetPose(int frame, Pose& pose) const;
  // Interpolates between the frames around `time`, and holds the first and last ones.
  void SamplePose(SuitTime time, Pose& pose) const;

  // Sets what the joint has channels for. Of the equivalent Euler angles, takes those nearest to the frame before.
  void SetJoint(int frame, int joint, const Rigid3d& parent_from_joint);
  void SetPose(int frame, const Pose& pose);
  // The frames from `first` up to `end`, as they are.
  Clip Slice(int first, int end) const;
  // Gives the root whichever of the six channels it lacks, without moving it.
  void CompleteRootChannels();
  // Multiplies offsets, end sites and position channels.
  void ScaleLengths(double factor);
  // The same, with a factor for each joint.
  void ScaleLengths(std::span<const double> factors);

 private:
  std::size_t IndexOf(int frame, int joint) const;  // Of the joint's first channel in `values_`.

  Skeleton skeleton_;
  double frame_time_s_;
  std::vector<int> first_channel_;  // For each joint, and one past the last.
  std::vector<double> values_;
};

}  // namespace driftless
