#pragma once

#include <string>
#include <string_view>

namespace driftless {

// A user's name for something, as one harmless part of a file's name on any system: never empty, hidden, a flag, a
// device of Windows or a way out of the folder, and short enough to take a number and an extension.
std::string AsFileName(std::string_view name, std::size_t most_bytes = 100);

}  // namespace driftless
