#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace driftless {

struct ServeOptions {
  std::filesystem::path config;        // If empty, the user's own, which the console makes.
  std::optional<std::string> console;  // HOST:PORT, in place of the configuration's.
  bool captures_background = false;    // At the start, as SIGUSR1 does later.
  std::filesystem::path record;        // A take to record from the start, or empty.
};

// Runs the live server and its console until SIGINT or SIGTERM, and logs to standard error. Throws InputError if it
// cannot start.
void Serve(const ServeOptions& options);

}  // namespace driftless
