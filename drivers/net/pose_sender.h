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
  int waiting = 0;  // Poses in the clients' backlogs, which are neither sent nor lost yet.
  long faults = 0;  // Poses that the encoder failed on.
};

// Encodes poses once, and sends them as datagrams or to every TCP client. It never waits: a client that does not keep
// up loses whole poses. Each actor is described first, after a change of name or rig, and once a second.
class PoseSender {
 public:
  // Gets each datagram in place of the network, and may give it to SendDatagram() later.
  using Detour = std::function<void(const std::string& datagram)>;

  // `on_note` gets sentences, on the loop's thread: clients that come, go and fall behind, a destination that cannot be
  // reached, and, once for each actor and thing, what the protocol drops.
  // Throws InputError, which names the port if it is taken.
  PoseSender(EventLoop& loop, const Link& link, OnNote on_note, Detour detour = nullptr);
  ~PoseSender();

  // On the loop's thread.
  void Send(const ActorPose& actor);
  void SetCamera(const std::optional<ShownCamera>& camera);
  void SendDatagram(std::string_view datagram);
  SenderCounts counts() const;
  int port() const;  // That it listens on.

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless
