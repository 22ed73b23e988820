#pragma once

#include <stop_token>

#include "drivers/net/pose_sender.h"
#include "simulation/replay/impairments.h"
#include "simulation/replay/pose_source.h"

namespace driftless {

struct PlaybackOptions {
  Link link;                        // If it listens, playing starts with the first client.
  std::optional<double> seconds;    // The most to play.
  std::optional<ServerTime> start;  // When the first pose is due. By default at once.
  Impairments impairments;
  bool stops_on_signals = false;  // SIGINT and SIGTERM.
  OnNote on_note = [](const std::string& /*sentence*/) {};
  std::function<void(const ActorPose&)> before_send = [](const ActorPose& /*actor*/) {};
};

struct PlaybackSummary {
  long poses = 0;          // That were played.
  long impaired_away = 0;  // Datagrams that `impairments` lost.
  SenderCounts sender;
};

// Sends each pose at its time, on this thread, until the sources end or `stop` is requested. A pose that is late goes
// at once, and delays no other. Throws InputError.
PlaybackSummary Play(const std::vector<std::unique_ptr<PoseSource>>& sources, const PlaybackOptions& options,
                     const std::stop_token& stop = {});

}  // namespace driftless
