#include "processing/batch/results_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "base/output_file.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> FolderOf(std::string_view flag, const std::optional<fs::path>& path) {
  if (!path || NamesFolder(*path)) return path;
  throw UsageError(
      fmt::format("{} {} names one file for many takes; give a folder, with a / at its end.", flag, path->string()));
}

std::optional<fs::path> OnlyFolderOf(std::string_view flag, const std::vector<fs::path>& paths) {
  if (paths.size() > 1) throw UsageError(fmt::format("{} is repeated; give one folder for all takes.", flag));
  return paths.empty() ? std::nullopt : FolderOf(flag, paths.front());
}

std::optional<fs::path> FileIn(const std::optional<fs::path>& folder, const std::string& name) {
  return folder ? std::optional(*folder / name) : std::nullopt;
}

InputError CannotWriteIn(const fs::path& folder, const std::error_code& error) {
  return InputError(
      fmt::format("Cannot write in {} ({}); choose a folder that you may write to.", folder.string(), error.message()));
}

// Whoever comes first writes their name in the file.
bool Owns(const std::string& owner, const fs::path& file) {
  const int lock = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock < 0) throw CannotWriteIn(file.parent_path(), {errno, std::generic_category()});
  flock(lock, LOCK_EX);  // Where a file system has no locks, only claims in the same instant are at risk.
  std::string first;
  if (!std::getline(std::ifstream(file), first)) {
    first = owner;
    std::ofstream(file) << owner << '\n';
  }
  close(lock);
  return first == owner;
}

}  // namespace

bool NamesFolder(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return fs::is_directory(path, error);
  return !path.empty() && !path.has_extension();
}

std::vector<fs::path> FilesIn(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (LowerCaseExtension(file) == extension && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  if (files.empty()) {
    throw InputError(fmt::format(
        "{} {}; give the folder that holds the takes.", folder.string(),
        error ? fmt::format("cannot be read ({})", error.message()) : fmt::format("has no {} file", extension)));
  }
  std::ranges::sort(files);
  return files;
}

fs::path NotesFolder(const fs::path& results) { return results / ".driftless"; }

ResultsFolder::ResultsFolder(const ProcessRequest& request)
    : out_(OnlyFolderOf("--out", request.outs)),
      statuses_(OnlyFolderOf("--status", request.statuses)),
      profiles_(OnlyFolderOf("--save-profile", request.saved_profiles)),
      reports_(FolderOf("--report", request.shared.report)),
      overlays_(FolderOf("--overlay", request.shared.overlay)),
      extension_(request.extension.value_or(".bvh")) {}

void ResultsFolder::Create() const {
  for (const auto& folder : {out_, std::optional(NotesFolder(*out_)), statuses_, profiles_, reports_, overlays_}) {
    std::error_code error;
    if (folder) fs::create_directories(*folder, error);
    if (error) throw CannotWriteIn(*folder, error);
  }
}

std::string ResultsFolder::Claim(const std::string& wanted, const std::string& owner) {
  for (int number = 1;; ++number) {
    std::string stem = number == 1 ? wanted : fmt::format("{}~{}", wanted, number);
    std::string key = stem;  // The folder may be on a disk that ignores case, or be copied to one.
    std::ranges::transform(key, key.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (claimed_.contains(key) || !Owns(owner, NotesFolder(*out_) / (key + ".owner"))) continue;
    claimed_.insert(key);
    return stem;
  }
}

void ResultsFolder::Name(const std::string& stem, ActorOptions& actor) const {
  actor.out = *out_ / (stem + extension_);
  actor.status = FileIn(statuses_, stem + ".status.csv");
  actor.saved_profile = FileIn(profiles_, stem + ".profile.json");
}

void ResultsFolder::Name(const std::string& stem, ProcessOptions& take) const {
  take.report = FileIn(reports_, stem + ".html");
  take.overlay = FileIn(overlays_, stem + ".overlay.mp4");
}

}  // namespace driftless
