#include "server/console/takes/exports.h"

#include <fmt/core.h>

#include <chrono>

#include "base/error.h"
#include "server/console/takes/child_program.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

// The page's user knows a file by its name, and not by where the server keeps it.
void RunOrThrow(const std::vector<std::string>& command, const std::vector<std::pair<fs::path, std::string>>& names) {
  std::string failure = RunChild(command);
  for (const auto& [path, name] : names) {
    if (const std::size_t at = failure.find(path.string()); !path.empty() && at != std::string::npos)
      failure.replace(at, path.string().size(), name);
  }
  if (!failure.empty()) throw InputError(failure);
}

void DropOldExports(const fs::path& folder) {
  constexpr std::chrono::minutes kKept(10);
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (entry.last_write_time(gone) < fs::file_time_type::clock::now() - kKept) fs::remove(entry, gone);
  }
}

std::string StampOf(const fs::path& file) {
  std::error_code missing;
  return fmt::format("{} {} {}", file.string(), fs::file_size(file, missing),
                     fs::last_write_time(file, missing).time_since_epoch().count());
}

}  // namespace

fs::path MakeExport(const fs::path& program, TakeExport wanted) {
  const fs::path folder = wanted.solved.parent_path().parent_path() / ".exports",
                 character = wanted.character.value_or("");
  std::error_code error;
  if (fs::is_symlink(folder, error))
    throw InputError(fmt::format("{} is a link, which may lead out of the takes' folder; remove it.", folder.string()));
  fs::create_directories(folder, error);
  DropOldExports(folder);
  const std::string sources =
      fmt::format("{} {} {}", StampOf(wanted.solved), StampOf(character), wanted.is_animation_only);
  const fs::path out = folder / fmt::format("{:x}{}", std::hash<std::string>()(sources), wanted.out.string());
  if (fs::exists(out, error)) {
    fs::last_write_time(out, fs::file_time_type::clock::now(), error);
    return out;
  }
  std::vector<std::string> command = {program, kExportCommand};
  if (wanted.is_animation_only) command.emplace_back("--animation-only");
  command.insert(command.end(), {"--", wanted.take, wanted.solved, wanted.actor, out});
  if (wanted.character) command.push_back(character);
  RunOrThrow(command, {{out, "this " + wanted.out.string()}, {character, character.filename()}});
  return out;
}

void RequireCharacter(const fs::path& program, const fs::path& file, const std::string& name) {
  RunOrThrow({program, kCharacterCommand, "--", file}, {{file, name}});
}

}  // namespace driftless::console
