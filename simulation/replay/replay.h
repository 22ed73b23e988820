#pragma once

#include <filesystem>

#include "simulation/replay/playback.h"

namespace driftless {

struct ReplayOptions {
  std::vector<std::filesystem::path> files;  // Takes, and a BVH for each further actor.
  // None, one for all, or one for each file. A name is by default the actor's or file's, and is numbered if it repeats.
  std::vector<std::string> names;
  std::vector<std::filesystem::path> joint_maps;
  std::optional<double> rate_hz;  // By default each file's own.
  bool loops = false;
  std::vector<std::string> actors;  // Those of the takes to play. By default all.
  bool plays_live = false;          // A take's live poses, instead of its suits' samples.
  PlaybackOptions playback;
};

// Plays the files as a suit would stream them, on this thread. Throws InputError.
PlaybackSummary Replay(const ReplayOptions& options, const std::stop_token& stop = {});

}  // namespace driftless
