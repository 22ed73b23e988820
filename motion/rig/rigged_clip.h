#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// A recording as a suit would stream it. Whatever the file's rest pose, every joint from the hips down keeps its name
// and its place in the world.
class RiggedClip {
 public:
  // The recording must outlive this. Throws InputError as MakeRig does.
  explicit RiggedClip(const SuitRecording& recording);
  // If `like` is the same body with other axes or another rest pose, the rig rests as that one does. So a rest pose
  // that had to be derived leaves no error between them.
  RiggedClip(const SuitRecording& recording, const Rig& like);

  const SharedRig& rig() const { return rig_; }
  void GetPose(int frame, Pose& pose) const;
  // The way back, from any pose of the rig. The other joints stand still, but for a root that has to carry the hips.
  void ToRecorded(const Pose& pose, Pose& recorded) const;

 private:
  const SuitRecording& recording_;
  SharedRig rig_;
  std::vector<int> recorded_joints_;                   // For each joint of the rig,
  std::vector<Eigen::Quaterniond> rig_from_recorded_;  // and how its axes differ.
};

}  // namespace driftless
