#pragma once

#include "base/error.h"
#include "processing/process.h"

namespace driftless {

using Paths = std::vector<std::filesystem::path>;

// What `process` is asked for, before any take is read. A list about actors has one entry for all, or one for each.
struct ProcessRequest {
  ProcessOptions shared;                     // With no actors.
  std::vector<std::filesystem::path> takes;  // Recorded ones, or folders of them.
  std::vector<std::filesystem::path> suits;
  std::vector<std::string> actor_names;  // Of a take's actors, the only ones to solve.
  std::vector<std::filesystem::path> outs;
  std::vector<std::filesystem::path> joint_maps, profiles, saved_profiles, statuses;
  std::vector<std::filesystem::path> characters, character_joint_maps;
  std::vector<std::string> suit_takes;
  std::vector<double> heights_m;
  std::vector<double> time_offsets_s;
  std::vector<Rgb> key_colors;
  std::optional<std::string> extension;  // Of results in a folder, with its dot.
  std::optional<int> jobs;
  bool force = false;
};

// These throw UsageError.
// Each list but the videos has one entry for each video, or none. A recorded take is one video that is not listed.
std::vector<VideoOptions> PairVideos(const Paths& videos, const Paths& cameras, const Paths& backgrounds,
                                     const Paths& saved_cameras);
ProcessOptions ToOptions(const ProcessRequest& request);
// Its parts: one of `count` actors, without suit or outputs, and the files that each one writes.
// `counted` is what messages call the actors.
ActorOptions ActorTraits(const ProcessRequest& request, std::size_t index, std::size_t count, std::string_view counted);
void NameOutputs(const ProcessRequest& request, std::string_view counted, ProcessOptions& options);
}  // namespace driftless
