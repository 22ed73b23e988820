#pragma once

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

// A UDP port. It takes one datagram in each turn of the loop, so that a flood starves no other socket.
class DatagramInlet {
 public:
  using OnDatagram = std::function<void(const Address& sender, ServerTime arrival, std::string_view bytes)>;

  // Throws InputError.
  DatagramInlet(EventLoop& loop, const Address& address, OnDatagram on_datagram);

  int port() const;
  bool HasUnread() const;
  // Datagrams that the system dropped, as they were not read in time.
  long CountMissed() const;
  // From this port, to a sender. It never waits, and may be lost.
  void Answer(const Address& sender, std::string_view bytes);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Sends to one destination, which may be a broadcast address. Each kind of failure is noted once.
class DatagramOutlet {
 public:
  // Throws InputError.
  DatagramOutlet(EventLoop& loop, const Address& destination, OnNote on_note);
  ~DatagramOutlet();

  // At once. False if the system did not take it.
  bool Send(std::string_view bytes);
  // Waits for a datagram to this socket, or for the failure of one that was sent, which is noted.
  std::optional<std::string> AwaitAnswer(Duration longest);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless
