#pragma once

#include "drivers/net/address.h"

namespace driftless {

// One end of a stream, as it was typed for `replay` or `watch`.
struct LinkFlags {
  std::string protocol = "driftless";
  std::optional<std::string> udp, tcp;  // Addresses. With neither, UDP on loopback at the protocol's usual port.
  std::vector<std::string> settings;    // KEY=VALUE.
};

// These throw UsageError. A sender has --as, --send-to and --listen; a receiver has --protocol, --listen and --connect.
Link ToSendingLink(const LinkFlags& flags);
Link ToReceivingLink(const LinkFlags& flags);

// For the help and for messages: "xsens, neuron, vmc".
std::string ListProtocols();

}  // namespace driftless
