#include "server/console/setup/config_store.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/output_file.h"
#include "server/config/toml_file.h"
#include "server/console/setup/equipment.h"
#include "server/console/setup/toml_edit.h"
#include "server/live/traits.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCut = "/***";

// Cameras take passwords anywhere in a URL. Other sources stay as they are.
Json CutSource(const Json& document) {
  const Json::json_pointer place("/camera/source");
  Json source = document.contains(place) ? document[place] : Json();
  if (!source.is_string() || source.get<std::string>().find("://") == std::string::npos) return source;
  return DescribeLiveSource(source) + kCut;
}

// By the key's name.
std::set<std::pair<std::string, fs::path>> FilesNamedBy(const ServerConfig& config, const fs::path& folder) {
  std::set<std::pair<std::string, fs::path>> files = {{"record.folder", config.record.folder}};
  if (config.camera) {
    if (config.camera->calibration != folder / "camera.yml")
      files.emplace("camera.calibration", config.camera->calibration);
    if (config.camera->background != folder / "background.png")
      files.emplace("camera.background", config.camera->background);
    if (!IsStreamUrl(config.camera->capture.source)) files.emplace("camera.source", config.camera->capture.source);
  }
  const auto add_profile = [&](const ActorConfig& actor) {
    if (actor.profile) files.emplace("profile", *actor.profile);
  };
  const auto add_settings = [&](const Link& link, const std::vector<Setting>& settings) {
    for (const auto& [key, choices] : settings) {
      const auto given = link.codec.settings.find(key);
      if (choices.empty() && given != link.codec.settings.end()) files.emplace(*given);
    }
  };
  std::ranges::for_each(config.actors, add_profile);
  for (const SuitConfig& suit : config.suits) {
    add_profile(suit.actor);
    add_settings(suit.receiver.link, suit.receiver.link.protocol->decoder_settings);
  }
  for (const OutputConfig& output : config.outputs) {
    add_settings(output.link, output.link.protocol->encoder_settings);
    if (output.skeleton) files.emplace("skeleton", *output.skeleton);
    if (output.joint_map) files.emplace("joint_map", *output.joint_map);
  }
  return files;
}

// Whoever has the console must not get to read or write the rest of the machine with it.
void RefuseNewFiles(const ServerConfig& before, const ServerConfig& after, const fs::path& file) {
  const fs::path folder = file.parent_path();
  auto allowed = FilesNamedBy(before, folder);
  for (const std::string& source : CameraSources(folder)) allowed.emplace("camera.source", folder / source);
  for (const auto& named : FilesNamedBy(after, folder)) {
    if (allowed.contains(named)) continue;
    if (named.first == "camera.source")
      throw InputError("camera.source is none of this machine's cameras; choose from the list, or give a URL.");
    throw InputError(
        fmt::format("{} names a file, which the console cannot change; edit {}.", named.first, file.string()));
  }
}

// It may come to hold a camera's password.
void WritePrivately(const std::string& text, OutputFile& file) {
  if (!fs::exists(file.path())) fs::permissions(file.temporary_path(), fs::perms::owner_read | fs::perms::owner_write);
  file.Write([&](std::ostream& stream) { stream << text; });
}

}  // namespace

void SaveText(const std::string& text, const fs::path& path) {
  OutputFile file(path);
  file.Write([&](std::ostream& stream) { stream << text; });
  file.Commit();
}

std::string ConfigStore::ReadText() const { return fs::exists(file_) ? ReadTomlText(file_) : ""; }

Json ConfigStore::Shown(Json document) const {
  document.erase("console");
  if (Json source = CutSource(document); !source.is_null()) document["camera"]["source"] = std::move(source);
  return {{"file", file_.string()}, {"config", std::move(document)}};
}

Json ConfigStore::Show() const { return Shown(TomlAsJson(ReadText(), file_)); }

Json ConfigStore::Patch(Json patch) {
  if (patch.contains("console"))
    throw InputError(fmt::format("The console cannot change who may use it; edit {}.", file_.string()));
  return Change([&](Json& document) {
    const Json::json_pointer source("/camera/source");
    if (patch.contains(source) && patch[source].is_string() && patch[source].get<std::string>().ends_with(kCut)) {
      if (patch[source] != CutSource(document))
        throw InputError(
            "camera.source still ends in /***, which stands for the old path and password; give the whole URL.");
      patch["camera"].erase("source");
    }
    document.merge_patch(patch);
  });
}

Json ConfigStore::Change(const std::function<void(Json&)>& change) {
  const std::scoped_lock lock(mutex_);
  const std::string old_text = ReadText();
  const ServerConfig before = ParseConfig(old_text, file_);
  Json document = TomlAsJson(old_text, file_);
  change(document);
  const std::string plain_text = JsonAsToml(document);
  ServerConfig after = ParseUnsavedConfig(plain_text, file_);
  RefuseNewFiles(before, after, file_);
  document = TomlAsJson(plain_text, file_);  // Without its nulls and empty lists.

  std::error_code reported_below;
  fs::create_directories(folder(), reported_below);
  const std::optional<std::string> edited = EditToml(old_text, document);
  OutputFile file(file_);
  WritePrivately(edited.value_or(plain_text), file);
  std::optional<OutputFile> with_comments;
  if (!edited) WritePrivately(old_text, with_comments.emplace(fs::path(file_).replace_extension(".previous.toml")));
  supervisor_.Restart(std::move(after));
  if (with_comments) with_comments->Commit();
  file.Commit();
  return Shown(std::move(document));
}

void ConfigStore::UseCalibration(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  const ServerConfig config = *supervisor_.snapshot()->config;
  if (!config.camera) throw NotNow("The camera has been removed; choose one.");
  const fs::path& path = config.camera->calibration;
  const std::string old_text = TextForTake(path);
  std::error_code missing;
  const fs::file_time_type old_time = fs::last_write_time(path, missing);
  if (!missing) SaveText(old_text, fs::path(path).replace_extension(".previous.yml"));
  SaveText(text, path);
  try {
    supervisor_.Restart(config);
  } catch (const NotNow&) {
    // A take has begun meanwhile. The date tells whether the background is outdated.
    fs::remove(path);
    if (missing) throw;
    SaveText(old_text, path);
    fs::last_write_time(path, old_time);
    throw;
  }
}

}  // namespace driftless::console
