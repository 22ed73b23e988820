#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace driftless::console {

// Runs a command of the driftless program to its end, with none of this one's sockets and files. It gives the sentence
// that says why that failed, or none. `on_line` gets what it prints on either stream. A stop sends it SIGTERM.
std::string RunChild(const std::vector<std::string>& command, const std::stop_token& stop = {},
                     const std::function<void(const std::string&)>& on_line = {});

// For such a child: it gets only the time that no other program wants, and ends with the server.
void YieldToEverything();

}  // namespace driftless::console
