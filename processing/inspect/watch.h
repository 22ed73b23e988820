#pragma once

#include <filesystem>
#include <iosfwd>
#include <stop_token>

#include "drivers/net/address.h"

namespace driftless {

struct WatchOptions {
  Link link;
  bool json = false;          // A line for every pose, in place of a few a second for each actor.
  std::optional<long> count;  // Of poses, of all actors together.
  std::optional<double> seconds;
  std::optional<std::filesystem::path> bvh;                 // To write, of the first actor that is heard.
  bool stops_on_signals = false;                            // SIGINT and SIGTERM.
  OnNote on_note = [](const std::string& /*sentence*/) {};  // The first comes once the port is open.
};

struct WatchSummary {
  long poses = 0, faults = 0;
};

// Prints a stream, on this thread, until a limit is reached, `out` is closed or `stop` is requested. Throws InputError,
// also if no pose came.
WatchSummary Watch(const WatchOptions& options, std::ostream& out, const std::stop_token& stop = {});

}  // namespace driftless
