#include <iostream>

#include "cli/commands.h"
#include "cli/flag_types.h"
#include "processing/inspect/info.h"

namespace driftless {

void AddInfo(CLI::App& app) {
  const auto options = std::make_shared<InfoOptions>();
  CLI::App& command = *app.add_subcommand("info", "Describe a motion or a take");
  command.add_option("file", options->file, "A BVH or FBX file, or a recorded take")->type_name("FILE")->required();
  command.add_flag("--json", options->json, "Print JSON");
  command.add_option("--joint-map", options->joint_map, "The roles of joints whose names are not recognised")
      ->type_name("FILE");
  command.add_option("--take", options->take, "Which of an FBX file's takes")->type_name("NAME");
  command.footer("Example:\n  driftless info jump.mcap --json");
  command.callback([options] { RunInfo(*options, std::cout); });
}

}  // namespace driftless
