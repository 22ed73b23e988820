#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

namespace driftless {

struct InfoOptions {
  std::filesystem::path file;
  bool json = false;
  std::optional<std::filesystem::path> joint_map;
  std::optional<std::string> take;  // Of an FBX file.
};

// Describes a take, or a BVH or FBX file, also one that holds no person. Throws InputError if it or the joint map
// cannot be read.
void RunInfo(const InfoOptions& options, std::ostream& out);

}  // namespace driftless
