#pragma once

#include <filesystem>

#include "server/replay/playback.h"

namespace driftless {

struct ReplayOptions {
  std::vector<std::filesystem::path> files;  // A BVH for each actor.
  // None, one for all, or one for each file. A name is by default the file's, and is numbered if it repeats.
  std::vector<std::string> names;
  std::vector<std::filesystem::path> joint_maps;
  std::optional<double> rate_hz;  // By default each file's own.
  bool loops = false;
  PlaybackOptions playback;
};

// Plays the files as a suit would stream them, on this thread. Throws InputError.
PlaybackSummary Replay(const ReplayOptions& options, const std::stop_token& stop = {});

}  // namespace driftless
