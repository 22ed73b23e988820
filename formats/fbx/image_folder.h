#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace driftless {

// The last part of a path from any system.
std::string_view LastPartOfPath(std::string_view path);

// Finds the images that an FBX file names. As anyone may have written that file, and its images go into what we write,
// they come only from its own folder and below, and only from files that begin as images do.
class ImageFolder {
 public:
  explicit ImageFolder(const std::filesystem::path& fbx_path);

  // Where the name leads, or else a file of that name, in any case, in the usual places. Links are followed.
  std::optional<std::filesystem::path> Find(std::string_view name);
  // Of what Find() gave. Empty if it is no image. Throws InputError, with a clause, once they are too large together.
  std::string Read(const std::filesystem::path& path);

 private:
  void ListFiles();

  std::filesystem::path folder_, fbx_name_;
  std::optional<std::map<std::string, std::filesystem::path>> by_lower_case_name_;
  std::size_t bytes_read_ = 0;
};

}  // namespace driftless
