#pragma once

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

// Hosts, or connections, that one receiver remembers. One that has sent no pose for 2 s gives way.
inline constexpr std::size_t kMostSenders = 8;

struct ReceiverOptions {
  Link link;
  std::string only_from;  // The one host to accept, or empty for any.
  // Whether, once all messages have waited over 0.1 s for a second, it skips those that have.
  bool skips_when_swamped = false;
};

// All are called on the loop's thread. A sender is a host's number, without the port, which changes with a restart.
// None may be empty, or destroy the receiver.
struct ReceiverEvents {
  std::function<void(const std::string& sender, ServerTime arrival, ActorPose&& pose)> on_pose;
  // For each message that is refused, also for its sender's sake. The reason is a clause.
  std::function<void(const std::string& sender, const std::string& reason)> on_fault;
  // A decoder's notes, and connections made and lost. A failure that goes on is told once.
  std::function<void(const std::string& sentence)> on_note;
};

// Decodes a stream from datagrams, from connections that it accepts, or from one that it makes and remakes.
class PoseReceiver {
 public:
  // Throws InputError, which names the port if it is taken.
  PoseReceiver(EventLoop& loop, const ReceiverOptions& options, ReceiverEvents events);
  ~PoseReceiver();

  int port() const;  // That it listens on.
  // Datagrams that the system dropped, as they were not read in time.
  long CountMissed() const;
  // Datagrams, or poses of a connection.
  long CountSkipped() const;
  bool HasUnread() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless
