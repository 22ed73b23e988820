#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>

#include "tests/support/running_program.h"

namespace driftless {

std::filesystem::path SharedPath(const std::filesystem::path& relative) {
  const char* folder = std::getenv("DRIFTLESS_SHARED");
  return (folder != nullptr ? folder : DRIFTLESS_SOURCE_DIR "/../shared") / relative;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "driftless-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::Write(const std::filesystem::path& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string ReadBytes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

ProgramRun RunProgram(const std::vector<std::string>& command) {
  return RunningProgram(command).Wait(std::chrono::hours(1));
}

}  // namespace driftless
