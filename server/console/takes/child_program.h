#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace driftless::console {

// Runs a program to its end, with none of this one's sockets and files, and returns whether it succeeded. `on_line`
// gets what it prints on either stream. A stop sends it SIGTERM. Throws std::system_error if it cannot start.
bool RunChild(const std::vector<std::string>& command, const std::stop_token& stop,
              const std::function<void(const std::string&)>& on_line);

}  // namespace driftless::console
