#pragma once

#include <optional>
#include <string>
#include <vector>

#include "motion/pose_status.h"
#include "motion/rig/rig.h"
#include "motion/time_code.h"

namespace driftless {

struct BlendShape {
  std::string name;
  float weight = 0;  // From 0 to 1.

  bool operator==(const BlendShape&) const = default;
};

// A thing with a sensor of its own, such as a sword.
struct Prop {
  std::string name;         // Valid UTF-8, and no other prop's of its actor.
  Rigid3d world_from_prop;  // In the frame that the actor's hips are in.
};

// What a sender's own clock said.
struct SenderStamp {
  enum class Unit { kNone, kSeconds, kFrames };  // Frames are evenly spaced, at a rate that is not told.

  Unit unit = Unit::kNone;
  double value = 0;
  double wraps_at = 0;  // Or 0 if it never does.
};

// One actor at one moment, on the way in or out.
struct ActorPose {
  int id = 0;        // In, it tells one sender's actors apart. Out, it counts the server's from 0.
  std::string name;  // Valid UTF-8. In, it may be empty.
  SharedRig rig;
  Pose pose;          // Finite, with unit rotations. Translations replace the rig's offsets.
  SenderStamp stamp;  // Out, it is in seconds since the sender started.
  std::optional<TimeCode> time_code;
  std::vector<BlendShape> face;
  PoseStatus status;
  std::vector<Prop> props;
};

}  // namespace driftless
