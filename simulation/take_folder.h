#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <vector>

#include "base/output_file.h"

namespace driftless::simulation {

// The files of a simulated take, which appear together. Without a commit, the folder is left as it was found.
class TakeFolder {
 public:
  // A key of take.json that only simulated takes have.
  static constexpr const char* kSimulationKey = "simulation";
  // A key within it, if the take has films of the board. Otherwise files of their names are the user's own.
  static constexpr const char* kBoardKey = "board";

  // Throws InputError if the folder cannot be made, or holds a take that is not simulated.
  explicit TakeFolder(std::filesystem::path path);
  ~TakeFolder();
  TakeFolder(const TakeFolder&) = delete;
  TakeFolder& operator=(const TakeFolder&) = delete;

  // Throws InputError if a file of that name is there, and not of an earlier take.
  OutputFile& Add(std::string_view name);
  // Also removes what only an earlier take had.
  void Commit();

 private:
  void RefuseToReplace(std::string_view name) const;

  std::filesystem::path path_;
  bool created_ = false;
  std::vector<std::string> earlier_names_;
  std::list<OutputFile> files_;
};

}  // namespace driftless::simulation
