#pragma once

#include <vector>

#include "drivers/net/address.h"
#include "drivers/net/event_loop.h"

namespace driftless {

// The numbers of a host, IPv4 first. It may wait for a name server, so it is for start-up. Throws InputError.
std::vector<std::string> LookUpHost(EventLoop& loop, const std::string& host);

// A host's number in one spelling: a socket for both IP versions reports 10.0.0.2 as ::ffff:10.0.0.2.
std::string PlainHost(std::string number);

// What only_from lets in.
class HostFilter {
 public:
  HostFilter() = default;
  // An empty `only_from` admits every host. It waits and throws as LookUpHost() does.
  HostFilter(EventLoop& loop, const std::string& only_from);

  bool Admits(const std::string& number) const;

 private:
  std::vector<std::string> numbers_;
};

// Throws the InputError for a port that could not be opened.
[[noreturn]] void FailToListen(const Address& address, Transport transport, int error_number);

}  // namespace driftless
