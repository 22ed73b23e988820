#include "server/console/serve.h"
#include "server/cli/flags/commands.h"
#include "server/cli/flags/flag_types.h"

namespace driftless {

void AddServe(CLI::App& app) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Place live suits on the stage, and stream them to engines");
  AddValue(command, "--config", options->config, "FILE", "The configuration, in TOML")->required();
  command.add_flag("--capture-background", options->captures_background, "Capture the empty stage at the start");
  AddValue(command, "--record", options->record, "TAKE.mcap", "Record a take from the start, to a new file");
  command.footer("Example:\n  driftless serve --config studio.toml --capture-background");
  command.callback([options] { Serve(*options); });
}

}  // namespace driftless
