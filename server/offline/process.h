#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "motion/frame_view.h"
#include "server/progress.h"
#include "tracking/chamfer/backend_choice.h"
#include "tracking/cues.h"
#include "tracking/tracking_summary.h"

namespace driftless {

struct ActorOptions {
  std::filesystem::path suit;
  std::filesystem::path out;
  std::optional<std::filesystem::path> joint_map;
  std::optional<TimeOffset> offset;  // Searched for if absent. Causal processing needs it.
  std::optional<Rgb> key_color;      // For every actor or for none.
};

struct ProcessOptions {
  std::filesystem::path video;
  std::filesystem::path camera;
  std::vector<ActorOptions> actors;
  std::optional<std::filesystem::path> background;
  std::optional<std::filesystem::path> overlay;
  bool causal = false;
  std::optional<double> smoothing_s;  // The Gaussian's sigma. By default, none if causal.
  Cues cues;
  BackendRequest backend = BackendRequest::kAuto;
};

struct ActorSummary {
  TimeOffset offset;
  std::optional<TimeOffset> rival_offset;  // Fits almost as well.
  bool is_doubtful = false;                // The poses fit the picture poorly.
  TrackingSummary tracking;
};

struct ProcessSummary {
  std::string backend;
  std::vector<ActorSummary> actors;
  int damaged_packets = 0;
  bool video_ends_early = false;
};

// Writes each actor's fused BVH, and the overlay. Throws InputError, and then writes nothing.
ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress);

}  // namespace driftless
