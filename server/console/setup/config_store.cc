#include "server/console/setup/config_store.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/output_file.h"
#include "base/video_packet.h"
#include "calibration/camera_file.h"
#include "server/config/toml_file.h"
#include "server/console/setup/equipment.h"
#include "server/console/setup/toml_edit.h"
#include "server/live/traits.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCut = "/***";

// The one table, or those of the list.
std::vector<Json*> CameraTables(Json& document) {
  if (!document.contains("camera")) return {};
  Json& cameras = document["camera"];
  if (!cameras.is_array()) return {&cameras};
  std::vector<Json*> tables;
  for (Json& table : cameras) tables.push_back(&table);
  return tables;
}

std::string SourceOf(const Json& table) {
  return table.contains("source") && table["source"].is_string() ? table["source"].get<std::string>() : "";
}

// Cameras take passwords anywhere in a URL. Other sources stay as they are.
std::string Cut(const std::string& source) {
  return source.find("://") == std::string::npos ? source : DescribeLiveSource(source) + kCut;
}

// A source that comes back as it was shown stands for the one at its place.
void RestoreSources(Json& document, Json& patch) {
  const std::vector<Json*> saved = CameraTables(document), given = CameraTables(patch);
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (!SourceOf(*given[index]).ends_with(kCut)) continue;
    if (index >= saved.size() || SourceOf(*given[index]) != Cut(SourceOf(*saved[index])))
      throw InputError(
          "camera.source still ends in /***, which stands for the old path and password; give the whole URL.");
    (*given[index])["source"] = SourceOf(*saved[index]);
  }
}

// By the key's name.
std::set<std::pair<std::string, fs::path>> FilesNamedBy(const ServerConfig& config, const fs::path& folder) {
  std::set<std::pair<std::string, fs::path>> files = {{"record.folder", config.record.folder}};
  for (int index = 0; index < std::ssize(config.cameras); ++index) {
    const CameraConfig& camera = config.cameras[index];
    if (camera.calibration != folder / ("camera" + CameraSuffix(index) + ".yml"))
      files.emplace("camera.calibration", camera.calibration);
    if (camera.background != folder / ("background" + CameraSuffix(index) + ".png"))
      files.emplace("camera.background", camera.background);
    if (!IsStreamUrl(camera.capture.source) && camera.capture.source != kBrowserSource)
      files.emplace("camera.source", camera.capture.source);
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

bool IsForeign(const fs::path& calibration) try {
  return ReadCalibration(calibration).is_foreign;
} catch (const InputError&) {
  return false;  // A damaged one may be replaced, and is kept beside the new.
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
  document.erase("trigger");  // It may hold an API key.
  for (Json* table : CameraTables(document)) {
    if (!SourceOf(*table).empty()) (*table)["source"] = Cut(SourceOf(*table));
  }
  return {{"file", file_.string()}, {"config", std::move(document)}};
}

Json ConfigStore::Show() const { return Shown(TomlAsJson(ReadText(), file_)); }

Json ConfigStore::Patch(Json patch) {
  if (patch.contains("console"))
    throw InputError(fmt::format("The console cannot change who may use it; edit {}.", file_.string()));
  if (patch.contains("trigger"))
    throw InputError(fmt::format("The console cannot change the triggers; edit {}.", file_.string()));
  return Change([&](Json& document) {
    RestoreSources(document, patch);
    // One table changes the first camera, and leaves the others.
    if (patch.contains("camera") && patch["camera"].is_object() && !CameraTables(document).empty()) {
      CameraTables(document).front()->merge_patch(patch["camera"]);
      patch.erase("camera");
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

void ConfigStore::UseCalibrations(const std::map<int, std::string>& texts) {
  struct Replaced {
    fs::path path;
    std::string text;
    std::optional<fs::file_time_type> time;
  };
  const std::scoped_lock lock(mutex_);
  const ServerConfig config = *supervisor_.snapshot()->config;
  std::vector<Replaced> replaced;
  try {
    for (const auto& [camera, text] : texts) {
      if (camera >= std::ssize(config.cameras)) throw NotNow("The camera has been removed; choose one.");
      const fs::path& path = config.cameras[camera].calibration;
      if (exists(CalibrationFileOf(path)) && IsForeign(path)) {
        throw InputError(
            fmt::format("{} is another program's, and is not overwritten; make a camera.yml from it with driftless "
                        "calibrate stage, or process --save-camera.",
                        path.string()));
      }
      const Replaced old{path, TextForTake(path), exists(path) ? std::optional(last_write_time(path)) : std::nullopt};
      if (old.time) SaveText(old.text, fs::path(path).replace_extension(".previous.yml"));
      SaveText(text, path);
      replaced.push_back(old);
    }
    supervisor_.Restart(config);
  } catch (const std::exception&) {
    // A take may have begun meanwhile. The date tells whether the background is outdated.
    for (const auto& [path, text, time] : replaced) {
      fs::remove(path);
      if (!time) continue;
      SaveText(text, path);
      fs::last_write_time(path, *time);
    }
    throw;
  }
}

}  // namespace driftless::console
