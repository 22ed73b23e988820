#pragma once

#include <sys/socket.h>

#include <span>

#include "base/time.h"

namespace driftless {

// Reads a socket without waiting, and knows when the kernel got what it has read. Asio has no call for that.
class StampedReader {
 public:
  // For a socket that is open.
  static void AskForStamps(int descriptor);

  // As recvfrom(). `sender` may be null.
  ssize_t Read(int descriptor, std::span<char> bytes, sockaddr* sender = nullptr, socklen_t sender_size = 0);
  // Of the last read; in a stream, of its last byte. It never goes back.
  ServerTime arrival() const { return arrival_; }

 private:
  ServerTime arrival_ = ServerClock::now();
};

}  // namespace driftless
