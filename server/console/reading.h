#pragma once

#include "server/live/supervisor.h"

namespace driftless::console {

// All that the status, the troubles and the metrics are made of.
struct Reading {
  const ServerConfig& config() const { return *now->config; }
  const ServerStatus& status() const { return now->status; }

  // How much a count of the status has grown lately. `count` must also take the earlier status.
  template <typename Count>
  long Growth(const Count& count) const {
    return count(now->status) - count(earlier->status);
  }
  template <typename Count>
  double Rate(const Count& count) const {
    return now->time > earlier->time ? Growth(count) / ToSeconds(now->time - earlier->time) : 0;
  }

  std::shared_ptr<const Snapshot> now;
  std::shared_ptr<const Snapshot> earlier;  // By a few seconds at most, and of the same run. It may be `now`.
  std::string process;                      // Differs each time that the program starts.
  std::optional<std::uintmax_t> free_bytes;
  std::array<bool, kMostCameras> has_lenses{};
};

}  // namespace driftless::console
