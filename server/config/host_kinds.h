// What a host's spelling tells, without looking it up.
#pragma once

#include <arpa/inet.h>

#include <string>

#include "base/line_reader.h"

namespace driftless {

inline bool IsLoopback(std::string_view host) {
  in_addr number{};
  const bool is_ipv4 = inet_pton(AF_INET, std::string(host).c_str(), &number) == 1;
  return (is_ipv4 && host.starts_with("127.")) || host == "::1" || EqualsIgnoringCase(host, "localhost");
}

inline bool IsEveryHost(std::string_view host) { return host == "0.0.0.0" || host == "::"; }

}  // namespace driftless
