#include "server/console/takes/results.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/files.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

std::optional<std::uintmax_t> PlainFileSize(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(fs::symlink_status(path, missing))) return std::nullopt;
  const std::uintmax_t bytes = fs::file_size(path, missing);
  return missing ? std::nullopt : std::optional(bytes);
}

}  // namespace

Results::Results(const fs::path& take) : folder_(take.parent_path() / "results" / take.stem()) {}

bool Results::HasLink() const {
  std::error_code missing;
  return fs::is_symlink(folder_, missing) || fs::is_symlink(folder_.parent_path(), missing);
}

void Results::Prepare() const {
  std::error_code error;
  const auto is_link = [](const fs::directory_entry& entry) { return entry.is_symlink(); };
  if (HasLink() || std::ranges::any_of(fs::directory_iterator(folder_, error), is_link)) {
    throw InputError(
        fmt::format("{} has a link, which may lead out of the takes' folder; remove it.", folder_.string()));
  }
  fs::create_directories(folder_, error);
  if (error) throw InputError(fmt::format("Cannot make {} ({}); check the disk.", folder_.string(), error.message()));
}

std::optional<Json> Results::ReadIndex(const Json& facts) const try {
  constexpr std::uintmax_t kLargestIndex = 256 << 10;
  const std::optional<std::uintmax_t> size = HasLink() ? std::nullopt : PlainFileSize(index());
  if (!size || *size > kLargestIndex) return std::nullopt;
  const Json stored = ParseBody({.body = ReadSmallFile(index(), *size).value_or("")}, {});
  // A take's number is given again once it has been deleted.
  if (stored.at("bytes") != facts["bytes"] || stored.at("started") != facts["started"]) return std::nullopt;
  Json found = {{"findings", stored.at("findings")},
                {"has_report", stored.at("has_report").get<bool>() && PlainFileSize(report())},
                {"files", Json::array()}};
  for (Json file : stored.at("files")) {
    const fs::path name = file.at("name").get<std::string>();
    file["bytes"] = OrNull(name == name.filename() ? PlainFileSize(folder_ / name) : std::nullopt);
    if (!file["bytes"].is_null()) found["files"].push_back(std::move(file));
  }
  return found;
} catch (const std::exception&) {
  return std::nullopt;  // Solving the take again replaces a damaged index.
}

}  // namespace driftless::console
