// The readers of a configuration's tables. Private to this folder. All throw InputError.
#pragma once

#include "server/config/config.h"
#include "server/config/config_table.h"

namespace driftless {

std::vector<CameraConfig> ReadCameraTables(const ConfigTable& root);

ConsoleConfig ReadConsoleTable(const ConfigTable& table);

// The keys that [[actor]] and [[suit]] share.
inline const Words kActorKeys = {"name", "height", "profile", "key_color"};
ActorConfig ReadActorKeys(const ConfigTable& table);
std::map<std::string, std::string> ReadNewNames(const ConfigTable& suit);
std::string ReadJoins(const ConfigTable& suit);
// The tables are those that `config` was read from, as below.
void CheckActors(const ServerConfig& config, const std::vector<ConfigTable>& suits,
                 const std::vector<ConfigTable>& actors);

SuitConfig ReadSuitTable(const ConfigTable& table);
OutputConfig ReadOutputTable(const ConfigTable& table);
TriggerOptions ReadTriggerTable(const ConfigTable& table);
// Refuses listeners that share a port, and streams that would come back to the server.
void CheckPorts(const ServerConfig& config, const std::vector<ConfigTable>& suits,
                const std::vector<ConfigTable>& outputs, const std::vector<ConfigTable>& triggers,
                const std::optional<ConfigTable>& console);

}  // namespace driftless
