#include <iostream>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/flag_types.h"
#include "server/config/doctor/doctor.h"

namespace driftless {

void AddDoctor(CLI::App& app) {
  const auto config = std::make_shared<std::optional<std::filesystem::path>>();
  CLI::App& command = *app.add_subcommand("doctor", "Check a configuration, the camera, the ports and the GPU");
  AddValue(command, "--config", *config, "FILE", "As for serve (default: check only the machine)");
  command.footer("Example:\n  driftless doctor --config studio.toml");
  command.callback([config] {
    if (!RunDoctor(*config, std::cout)) throw InputError("A check has failed; its line says what to do.");
  });
}

}  // namespace driftless
