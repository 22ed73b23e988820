#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace driftless {

// A path in the folder of benchmark data: $DRIFTLESS_SHARED, or ../shared beside the checkout. It may not exist.
std::filesystem::path SharedPath(const std::filesystem::path& relative);

#define DRIFTLESS_SKIP_WITHOUT_SHARED(relative) \
  if (!std::filesystem::exists(::driftless::SharedPath(relative))) GTEST_SKIP() << "no shared data: " << (relative)

// A fresh folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string ReadBytes(const std::filesystem::path& path);

struct ProgramRun {
  int exit_code = 0;  // 128 + the signal, if one ended the program.
  std::string out;
  std::string err;
};

// Runs a program, found on PATH, to its end. No shell sees the arguments.
ProgramRun RunProgram(const std::vector<std::string>& command);

}  // namespace driftless
