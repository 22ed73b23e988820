#pragma once

#include "motion/error.h"
#include "server/offline/process.h"

namespace driftless {

// The flags of `process` as they were typed. Those about an actor come once for all, or once for each suit.
struct ProcessFlags {
  ProcessOptions shared;  // With no actors.
  std::vector<std::filesystem::path> suits;
  std::vector<std::filesystem::path> outs;
  std::vector<std::filesystem::path> joint_maps, profiles, saved_profiles, statuses;
  std::vector<double> heights_m;
  std::vector<std::string> without;
  std::vector<double> time_offsets_s;
  std::vector<std::string> key_colors;
};

// These throw UsageError.
ProcessOptions ToOptions(const ProcessFlags& flags);
Rgb ParseColor(std::string_view flag, const std::string& text);

}  // namespace driftless
