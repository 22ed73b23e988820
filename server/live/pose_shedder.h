#pragma once

#include "drivers/net/event_loop.h"
#include "drivers/net/standing_queue.h"
#include "motion/rig/actor_pose.h"
#include "server/config/config.h"
#include "server/live/latency.h"

namespace driftless {

// Stands before the outputs, where most of a pose's cost is. While the server is behind its suits it keeps only each
// actor's newest pose, and sends that once the server has caught up. On the loop's thread.
class PoseShedder : public std::enable_shared_from_this<PoseShedder> {
 public:
  static constexpr Duration kOldest = std::chrono::milliseconds(250);      // Also without a lasting overload.
  static constexpr Duration kLongestHold = std::chrono::milliseconds(50);  // Even if the server never catches up.

  // `is_behind` tells whether more of the suits' messages wait to be read. It must be owned by a shared_ptr.
  PoseShedder(EventLoop& loop, std::function<bool()> is_behind, std::function<void(const ActorPose&)> send)
      : loop_(loop), is_behind_(std::move(is_behind)), send_(std::move(send)) {}

  // `arrival` is of the message that has made the pose due, if one has.
  void Offer(const ActorPose& actor, std::optional<ServerTime> arrival);

  const LatencyCounts& latency() const { return latency_; }
  long shed() const { return shed_; }

 private:
  struct Held {
    ActorPose actor;
    std::optional<ServerTime> arrival;
  };

  void Send(const ActorPose& actor, std::optional<ServerTime> arrival);
  void AwaitRelease(ServerTime latest);

  EventLoop& loop_;
  std::function<bool()> is_behind_;
  std::function<void(const ActorPose&)> send_;
  StandingQueue queue_{std::chrono::milliseconds(10), kOldest};
  std::array<std::optional<Held>, kMostLiveActors> held_;  // By id.
  bool awaits_release_ = false;
  LatencyCounts latency_;
  long shed_ = 0;
};

}  // namespace driftless
