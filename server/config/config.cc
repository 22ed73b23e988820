#include "server/config/config.h"

#include <algorithm>
#include <sstream>

#include "server/config/tables.h"
#include "server/config/toml_file.h"

namespace driftless {
namespace {

constexpr std::size_t kMostSuitTables = 16, kMostActorTables = 64, kMostOutputTables = 64, kMostTriggerTables = 16;

ActorConfig ReadActorTable(const ConfigTable& table) {
  table.AllowOnly(kActorKeys);
  table.Require("name", "give the name that the suit's software sends");
  return ReadActorKeys(table);
}

TrackingConfig ReadTrackingTable(const ConfigTable& table) {
  table.AllowOnly({"backend", "smooth", "look_ahead", "foot_lock"});
  TrackingConfig tracking;
  const std::optional<std::string> backend = table.Choice("backend", {"auto", "cpu", "cuda"});
  if (backend == "cpu") tracking.backend = BackendRequest::kCpu;
  if (backend == "cuda") tracking.backend = BackendRequest::kCuda;
  tracking.look_ahead_s = table.Number("look_ahead", {0, 1, "seconds"}).value_or(0);
  tracking.smooth_s = table.Number("smooth", {0, 1, "seconds"}).value_or(tracking.look_ahead_s / 2);
  tracking.locks_feet = table.Flag("foot_lock").value_or(tracking.locks_feet);
  return tracking;
}

RecordConfig ReadRecordTable(const ConfigTable& root) {
  RecordConfig record{root.folder() / "takes"};
  if (const std::optional<ConfigTable> table = root.Table("record")) {
    table->AllowOnly({"folder", "pre_roll"});
    record.folder = table->Path("folder").value_or(record.folder);
    record.pre_roll_s = table->Number("pre_roll", {0, 30, "seconds"}).value_or(record.pre_roll_s);
  }
  return record;
}

std::string PublicText(toml::table document, const ServerConfig& config) {
  for (std::size_t index = 0; index < config.cameras.size(); ++index) {
    const auto table = document["camera"].is_table() ? document["camera"] : document["camera"][index];
    if (IsStreamUrl(config.cameras[index].capture.source)) table.as_table()->erase("source");
  }
  for (std::size_t index = 0; index < config.triggers.size(); ++index)
    document["trigger"][index].as_table()->erase("api_key");
  if (!config.console.token.empty()) document["console"].as_table()->erase("token");
  std::ostringstream text;
  text << document << '\n';
  return text.str();
}

std::optional<double> HeightFor(const ActorConfig& wearer, const std::vector<ActorConfig>& actors) {
  const auto named = std::ranges::find(actors, wearer.name, &ActorConfig::name);
  return wearer.height_m || named == actors.end() ? wearer.height_m : named->height_m;
}

ServerConfig ReadDocument(const toml::table& document, const ConfigOrigin& origin) {
  const ConfigTable root(document, "", origin);
  root.AllowOnly({"camera", "suit", "actor", "output", "trigger", "tracking", "record", "console", "log"});
  ServerConfig config;
  config.cameras = ReadCameraTables(root);

  const std::vector<ConfigTable> actors = root.Tables("actor", kMostActorTables);
  for (const ConfigTable& table : actors) config.actors.push_back(ReadActorTable(table));
  const std::vector<ConfigTable> suits = root.Tables("suit", kMostSuitTables);
  for (const ConfigTable& table : suits) {
    SuitConfig& suit = config.suits.emplace_back(ReadSuitTable(table));
    suit.receiver.link.codec.height_m = HeightFor(suit.actor, config.actors);
  }
  const std::vector<ConfigTable> outputs = root.Tables("output", kMostOutputTables);
  for (const ConfigTable& table : outputs) config.outputs.push_back(ReadOutputTable(table));
  const std::vector<ConfigTable> triggers = root.Tables("trigger", kMostTriggerTables);
  for (const ConfigTable& table : triggers) config.triggers.push_back(ReadTriggerTable(table));

  if (const std::optional<ConfigTable> tracking = root.Table("tracking"))
    config.tracking = ReadTrackingTable(*tracking);
  config.record = ReadRecordTable(root);
  const std::optional<ConfigTable> console = root.Table("console");
  if (console) config.console = ReadConsoleTable(*console);
  if (const std::optional<ConfigTable> log = root.Table("log")) {
    log->AllowOnly({"level"});
    config.log_level = log->Choice("level", {"debug", "info", "warning", "error", "off"}).value_or(config.log_level);
  }

  CheckActors(config, suits, actors);
  CheckPorts(config, suits, outputs, triggers, console);
  config.public_text = PublicText(document, config);
  return config;
}

}  // namespace

ServerConfig ReadConfig(const std::filesystem::path& path) { return ParseConfig(ReadTomlText(path), path); }

ServerConfig ParseConfig(const std::string& text, const std::filesystem::path& path) {
  return ReadDocument(ParseToml(text, path), {path});
}

ServerConfig ParseUnsavedConfig(const std::string& text, const std::filesystem::path& path) {
  return ReadDocument(ParseToml(text, "The new configuration"), {path, false});
}

}  // namespace driftless
