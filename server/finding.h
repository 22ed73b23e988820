#pragma once

#include <string>
#include <utility>

namespace driftless {

// A label and its value, in words: {"Height", "1.74 m"}.
using Finding = std::pair<std::string, std::string>;

}  // namespace driftless
