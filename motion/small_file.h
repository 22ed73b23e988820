#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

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

}  // namespace driftless
