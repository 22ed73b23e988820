#include "simulation/take_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/frame_view.h"
#include "base/video_packet.h"

namespace driftless::simulation {
namespace {

constexpr std::array kFileNames = {"video.mp4", "background.mp4", "camera.yml",
                                   "suit.bvh",  "suit.truth.csv", "take.json"};
constexpr std::array kBoardFileNames = {"lens.mp4", "stage.mp4"};

bool HasFact(const std::filesystem::path& folder, std::string_view name) {
  std::ifstream facts(folder / "take.json");
  const std::string key = fmt::format("\"{}\":", name);
  return std::any_of(std::istream_iterator<std::string>(facts), {}, [&](const auto& word) { return word == key; });
}

}  // namespace

TakeFolder::TakeFolder(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  created_ = std::filesystem::create_directories(path_, error);
  if (error) {
    throw InputError(
        fmt::format("The folder {} cannot be made ({}); choose another --out.", path_.string(), error.message()));
  }
  if (HasFact(path_, kSimulationKey)) {
    earlier_names_.assign(kFileNames.begin(), kFileNames.end());
    if (HasFact(path_, kBoardKey))
      earlier_names_.insert(earlier_names_.end(), kBoardFileNames.begin(), kBoardFileNames.end());
    for (int camera = 1; camera < kMostCameras; ++camera) {
      const std::string suffix = CameraSuffix(camera);
      if (HasFact(path_, "camera" + suffix))
        earlier_names_.insert(earlier_names_.end(),
                              {"video" + suffix + ".mp4", "background" + suffix + ".mp4", "camera" + suffix + ".yml"});
    }
  }
  for (const char* name : kFileNames) RefuseToReplace(name);
}

void TakeFolder::RefuseToReplace(std::string_view name) const {
  std::error_code ignored;
  if (std::ranges::count(earlier_names_, name) == 0 && std::filesystem::exists(path_ / name, ignored)) {
    throw InputError(fmt::format("The folder {} already has a {} that was not simulated; choose another --out.",
                                 path_.string(), name));
  }
}

OutputFile& TakeFolder::Add(std::string_view name) {
  RefuseToReplace(name);
  return files_.emplace_back(path_ / name);
}

TakeFolder::~TakeFolder() {
  files_.clear();
  std::error_code not_empty;
  if (created_) std::filesystem::remove(path_, not_empty);
}

void TakeFolder::Commit() {
  for (OutputFile& file : files_) file.Commit();
  for (const std::string& name : earlier_names_) {
    std::error_code ignored;
    if (std::ranges::find(files_, path_ / name, &OutputFile::path) == files_.end()) {
      std::filesystem::remove(path_ / name, ignored);
    }
  }
}

}  // namespace driftless::simulation
