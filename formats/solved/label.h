#pragma once

#include <string>
#include <string_view>

namespace driftless {

// A name as UTF-8 without control characters, of at most 200 bytes.
std::string AsLabel(std::string_view name);

}  // namespace driftless
