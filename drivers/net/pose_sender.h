#pragma once

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

inline constexpr std::size_t kMostClients = 64;  // Of one sender that listens.

struct SenderCounts {
  long sent = 0;  // Poses, for each client.
  long lost = 0;  // Poses that a client or the network had no room for.
  long refused_clients = 0;
  int clients = 0;
};

// Encodes poses once, and sends them as datagrams or to every TCP client. It never waits: a client that does not keep
// up loses whole poses. Each actor is described first, after a change of name or rig, and once a second.
class PoseSender {
 public:
  // `on_note` gets sentences, on the loop's thread: clients that come, go and fall behind, a destination that cannot be
  // reached, and, once for each actor and thing, what the protocol drops.
  // Throws InputError, which names the port if it is taken.
  PoseSender(EventLoop& loop, const Link& link, std::function<void(const std::string&)> on_note);
  ~PoseSender();

  // On the loop's thread.
  void Send(const ActorPose& actor);
  SenderCounts counts() const;
  int port() const;  // That it listens on.

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace driftless
