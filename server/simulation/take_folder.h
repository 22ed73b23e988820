#pragma once

#include <filesystem>
#include <list>
#include <string_view>

#include "motion/output_file.h"

namespace driftless::simulation {

// The files of a simulated take, which appear together. Without a commit, the folder is left as it was found.
class TakeFolder {
 public:
  // A key of take.json that only simulated takes have.
  static constexpr const char* kSimulationKey = "simulation";

  // Throws InputError if the folder cannot be made, or holds a take that is not simulated.
  explicit TakeFolder(std::filesystem::path path);
  ~TakeFolder();
  TakeFolder(const TakeFolder&) = delete;
  TakeFolder& operator=(const TakeFolder&) = delete;

  OutputFile& Add(std::string_view name) { return files_.emplace_back(path_ / name); }
  // Also removes what only an earlier take had.
  void Commit();

 private:
  std::filesystem::path path_;
  bool created_ = false;
  std::list<OutputFile> files_;
};

}  // namespace driftless::simulation
