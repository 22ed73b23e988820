#pragma once

#include <filesystem>

namespace driftless {

struct ServeOptions {
  std::filesystem::path config;
  bool captures_background = false;  // At the start, as SIGUSR1 does later.
  std::filesystem::path record;      // A take to record from the start, or empty.
};

// Runs the live server until SIGINT or SIGTERM, and logs to standard error. Throws InputError if it cannot start.
void Serve(const ServeOptions& options);

}  // namespace driftless
