#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driftless {

// At most one byte more than `max_bytes`, which shows a file that is too large. Nullopt, with errno, if it is
// unreadable.
inline std::optional<std::string> ReadSmallFile(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_bytes + 1, '\0');
  if (file) file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) return std::nullopt;
  text.resize(file.gcount());
  return text;
}

// A user's name for something, as one harmless part of a file's name on any system: never empty, hidden, a flag, a
// device of Windows or a way out of the folder, and short enough to take a number and an extension.
std::string AsFileName(std::string_view name, std::size_t most_bytes = 100);

// Without links and dots, so that two names of one file are equal.
std::filesystem::path RealPath(const std::filesystem::path& path);

// Throws UsageError if an output is also an input, or another output.
void RefuseOverwriting(std::vector<std::filesystem::path> inputs, const std::vector<std::filesystem::path>& outputs);

}  // namespace driftless
