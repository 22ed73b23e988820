#pragma once

#include "motion/error.h"
#include "server/offline/process.h"

namespace driftless {

// The flags of `process` as they were typed. Those about an actor come once for all, or once for each suit.
struct ProcessFlags {
  ProcessOptions shared;                     // With no actors.
  std::vector<std::filesystem::path> takes;  // Recorded ones, or folders of them.
  std::vector<std::filesystem::path> suits;
  std::vector<std::string> actor_names;  // Of a take's actors, the only ones to solve.
  std::vector<std::filesystem::path> outs;
  std::vector<std::filesystem::path> joint_maps, profiles, saved_profiles, statuses;
  std::vector<double> heights_m;
  std::vector<std::string> without;
  std::vector<double> time_offsets_s;
  std::vector<std::string> key_colors;
  std::optional<std::string> extension;  // Of results in a folder, with its dot.
  std::optional<int> jobs;
  bool force = false;
};

// These throw UsageError.
ProcessOptions ToOptions(const ProcessFlags& flags);
// Its parts: all but the actors; one of `count` actors, without suit or outputs; and the files that each one writes.
// `counted` is what messages call the actors.
ProcessOptions SharedOptions(const ProcessFlags& flags);
ActorOptions ActorTraits(const ProcessFlags& flags, std::size_t index, std::size_t count, std::string_view counted);
void NameOutputs(const ProcessFlags& flags, std::string_view counted, ProcessOptions& options);
Rgb ParseColor(std::string_view flag, const std::string& text);

}  // namespace driftless
