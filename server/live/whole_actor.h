#pragma once

#include "motion/rig/held_pose.h"
#include "server/live/status.h"

namespace driftless {

// Whether `rig` has the joints of `start`, to a millimetre, and perhaps more after them.
bool BeginsWithSkeleton(const Rig& rig, const Rig& start);

// Makes one pose of all that is known of an actor: the body's stream, the joints that it has had and now lacks, and
// the face and the fingers of the streams that join it. While the body stays, its rig only gains joints at the end.
// It has no clock or thread.
class WholeActor {
 public:
  // Keeps the face and the hands of a pose that may have no rig. Each comes from one origin until that falls silent,
  // or until one comes that `is_named` as this actor.
  void Join(const PoseOrigin& origin, bool is_named, VideoTime arrival, const ActorPose& part);
  // Takes a pose of the body.
  void Complete(VideoTime arrival, ActorPose& actor);

 private:
  struct Source {
    // If it may, this origin takes it over.
    bool Admits(const PoseOrigin& other, bool is_other_named, VideoTime now);

    std::optional<PoseOrigin> origin;
    bool is_named = false;
    VideoTime heard;
  };
  struct Glove {
    Source source;
    SharedRig rig;
    Pose pose;
    SharedRig matched;           // The whole rig,
    std::vector<int> source_of;  // and the glove's joint for each of its own.
  };

  void Adopt(const SharedRig& body);
  void TurnFingers(Role hand, Glove& glove, ActorPose& actor);
  void ShowFace(VideoTime now, ActorPose& actor) const;

  SharedRig body_;  // As its stream last had it.
  std::optional<HeldPose> held_;
  std::array<Glove, 2> gloves_;
  Source face_source_;
  std::vector<BlendShape> face_;
  std::vector<Eigen::Quaterniond> hand_from_joint_;
};

}  // namespace driftless
