#pragma once

#include "server/console/json/puppet.h"
#include "server/live/monitor.h"

namespace driftless::console {

// The live actors, as a browser draws them. For any thread.
class PoseFeed {
 public:
  // `process` makes the bodies' names differ from those before a restart.
  PoseFeed(Monitor& monitor, std::string process) : monitor_(monitor), process_(std::move(process)) {}

  Json Poses();
  // Nullopt unless that actor is streaming.
  std::optional<Json> BodyOf(int id);

 private:
  struct Dressed {
    SharedRig rig;
    std::string name;
    std::optional<Puppet> puppet;  // None if no body fits the skeleton.
  };

  const Dressed& Dress(const ActorPose& actor);

  Monitor& monitor_;
  const std::string process_;
  std::mutex mutex_;
  std::array<Dressed, kMostLiveActors> dressed_;
  long bodies_ = 0;
};

}  // namespace driftless::console
