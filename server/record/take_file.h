#pragma once

#include <filesystem>

#include "formats/takes/take_writer.h"

namespace driftless {

struct TakeFile {
  std::filesystem::path path;
  std::shared_ptr<TakeSink> sink;  // Its Sync() may be called while another thread appends.
};

// These make a new file, and never touch one that exists. If it never gets its first bytes whole, it is removed again.
// They throw InputError.
TakeFile CreateTakeFile(const std::filesystem::path& path);
// NAME-001.mcap, or the number after that name's highest. The folder is made if need be.
TakeFile CreateNumberedTakeFile(const std::filesystem::path& folder, std::string_view name);
// NAME.mcap, or a numbered one if that is taken or the name is empty.
TakeFile CreateNamedTakeFile(const std::filesystem::path& folder, std::string_view name);

}  // namespace driftless
