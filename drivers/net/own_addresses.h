#pragma once

#include <string>
#include <vector>

namespace driftless {

// This machine's IPv4 addresses, without loopback.
std::vector<std::string> NetworkAddresses();

}  // namespace driftless
