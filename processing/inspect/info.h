#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>

namespace driftless {

struct InfoOptions {
  std::filesystem::path file;
  bool json = false;
  std::optional<std::filesystem::path> joint_map;
};

// Describes a take or a BVH file, also one that holds no person. Throws InputError if it or the joint map cannot be
// read.
void RunInfo(const InfoOptions& options, std::ostream& out);

}  // namespace driftless
