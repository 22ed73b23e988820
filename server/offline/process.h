#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "motion/frame_view.h"
#include "server/offline/finding.h"
#include "server/progress.h"
#include "tracking/chamfer/backend_choice.h"
#include "tracking/cues.h"

namespace driftless {

inline constexpr std::size_t kMaxActors = 4;
inline constexpr double kLeastHeightM = 0.8;
inline constexpr double kMostHeightM = 2.6;

struct ActorOptions {
  std::filesystem::path suit;
  std::filesystem::path out;
  std::optional<std::filesystem::path> joint_map;
  std::optional<TimeOffset> offset;  // Searched for if absent. Causal processing needs it.
  std::optional<Rgb> key_color;      // For every actor or for none.
  std::optional<double> height_m;
  std::optional<std::filesystem::path> profile;
  std::optional<std::filesystem::path> saved_profile;
  std::optional<std::filesystem::path> status;
};

struct ProcessOptions {
  std::filesystem::path video;
  std::filesystem::path camera;
  std::vector<ActorOptions> actors;
  std::optional<std::filesystem::path> background;
  std::optional<std::filesystem::path> overlay;
  std::optional<std::filesystem::path> report;
  bool causal = false;
  bool locks_feet = true;
  std::optional<double> smoothing_s;  // The Gaussian's sigma. By default, none if causal.
  Cues cues;
  BackendRequest backend = BackendRequest::kAuto;
};

struct ProcessSummary {
  std::string backend;
  std::vector<std::vector<Finding>> actors;
  std::vector<Finding> footage;
};

// Writes each actor's fused BVH, and the other files that the options name. Throws InputError, and then writes nothing.
ProcessSummary Process(const ProcessOptions& options, const ProgressCallback& on_progress);

}  // namespace driftless
