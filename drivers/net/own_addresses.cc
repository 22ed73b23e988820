#include "drivers/net/own_addresses.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <array>
#include <memory>

namespace driftless {

std::vector<std::string> NetworkAddresses() {
  std::vector<std::string> addresses;
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return addresses;
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
    if ((entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    const in_addr& number = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
    addresses.emplace_back(inet_ntop(AF_INET, &number, text.data(), text.size()));
  }
  return addresses;
}

}  // namespace driftless
