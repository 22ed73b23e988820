#pragma once

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

// A TCP connection that never waits, and finds out when its peer has died. Any of its events may destroy it.
class Connection {
 public:
  struct Events {
    std::function<void(ServerTime arrival, std::string_view bytes)> on_bytes;
    std::function<void()> on_finished;  // The peer sends no more, but may still read.
    std::function<void(const std::string& reason)> on_broken;
  };

  // Takes the descriptor over.
  Connection(EventLoop& loop, int descriptor, Address peer);
  Connection(Connection&&) = default;
  Connection& operator=(Connection&&) = default;

  const Address& peer() const;
  void Read(Events events);
  bool HasUnread() const;

  // How much the system took, which queues little. Nothing if the connection is broken.
  std::optional<std::size_t> Write(std::string_view bytes);
  // Once, when a write is worth trying again.
  void WhenWritable(std::function<void()> task);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

using OnConnection = std::function<void(Connection)>;

// A TCP port, which a restart can retake at once.
class Listener {
 public:
  // Throws InputError.
  Listener(EventLoop& loop, const Address& address, OnConnection on_connection, OnNote on_note);

  int port() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Connects until it succeeds. It looks the name up each time, off the loop. A failure that goes on is noted once.
class Dialler {
 public:
  Dialler(EventLoop& loop, const Address& address, OnConnection on_connection, OnNote on_note);

  // For when the connection is lost.
  void Redial(const std::string& reason);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace driftless
