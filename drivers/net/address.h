#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "drivers/suits/protocol.h"

namespace driftless {

struct Address {
  std::string host = "127.0.0.1";  // A name, or a number in either IP version.
  int port = 0;                    // To listen on 0 takes a free one.

  std::string ToString() const;
  bool operator==(const Address&) const = default;
};

// Takes "host:port", "[::1]:port", or a port alone, which is on loopback. Throws InputError with a clause that follows
// the key or flag: "is 'x', which has no port; write it as 127.0.0.1:9763".
Address ParseAddress(std::string_view text);

// Takes a sentence for the operator.
using OnNote = std::function<void(const std::string&)>;

// One end of a stream. A sender that listens, and a receiver that does not, use TCP whatever the codec says.
struct Link {
  const Protocol* protocol = nullptr;
  Address address;
  bool listens = false;  // Else it sends datagrams, or connects, to the address.
  CodecOptions codec;
};

}  // namespace driftless
