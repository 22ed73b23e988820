#include "server/live/pose_shedder.h"

#include <utility>

namespace driftless {

void PoseShedder::Offer(const ActorPose& actor, std::optional<ServerTime> arrival) {
  const ServerTime now = ServerClock::now();
  const bool is_stale = arrival && (queue_.ShouldShed(*arrival, now) || now - *arrival > kOldest);
  std::optional<Held>& held = held_[actor.id];
  if (!is_stale && !held) return Send(actor, arrival);
  if (held) ++shed_;
  held = Held{actor, arrival};
  if (!std::exchange(awaits_release_, true)) AwaitRelease(now + kLongestHold);
}

void PoseShedder::Send(const ActorPose& actor, std::optional<ServerTime> arrival) {
  send_(actor);
  if (arrival) latency_.Add(ServerClock::now() - *arrival);
}

void PoseShedder::AwaitRelease(ServerTime latest) {
  constexpr Duration kLookEvery = std::chrono::microseconds(500);
  loop_.At(ServerClock::now() + kLookEvery, WhileAlive(*this, [this, latest] {
             if (ServerClock::now() < latest && is_behind_()) return AwaitRelease(latest);
             awaits_release_ = false;
             for (std::optional<Held>& held : held_) {
               if (held) Send(held->actor, held->arrival);
               held.reset();
             }
           }));
}

}  // namespace driftless
