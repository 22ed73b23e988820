#pragma once

#include <map>

#include "motion/rig/grip.h"
#include "motion/rig/retargeter.h"

namespace driftless {

// A character who stands in for each actor of an output.
class StandIn {
 public:
  explicit StandIn(SharedRig character) : character_(std::move(character)) {}

  // Valid until the next call.
  const ActorPose& For(const ActorPose& actor) {
    std::optional<Retargeter>& retargeter = retargeters_[actor.id];
    if (!retargeter || retargeter->source() != actor.rig) retargeter.emplace(actor.rig, character_);
    shown_ = actor;
    shown_.rig = character_;
    shown_.pose = retargeter->Map(actor.pose);
    PlaceProps(GripsOf(actor), shown_);
    return shown_;
  }

 private:
  SharedRig character_;
  std::map<int, std::optional<Retargeter>> retargeters_;
  ActorPose shown_;
};

}  // namespace driftless
