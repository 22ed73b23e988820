// What a host's spelling tells, without looking it up. Private to this folder.
#pragma once

#include <string_view>

#include "motion/line_reader.h"

namespace driftless {

inline bool IsLoopback(std::string_view host) {
  return host.starts_with("127.") || host == "::1" || EqualsIgnoringCase(host, "localhost");
}

inline bool IsEveryHost(std::string_view host) { return host == "0.0.0.0" || host == "::"; }

}  // namespace driftless
