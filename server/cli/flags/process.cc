#include <algorithm>
#include <iostream>

#include "server/cli/flags/commands.h"
#include "server/cli/flags/flag_types.h"
#include "server/cli/process_command.h"
#include "server/cli/process_flags.h"

namespace driftless {

void AddProcess(CLI::App& app) {
  const auto kept = std::make_shared<ProcessFlags>();
  ProcessFlags& flags = *kept;
  CLI::App& command = *app.add_subcommand("process", "Place a suit's recording on the stage, from one video");
  ProcessOptions& shared = flags.shared;
  const auto add = [&](const std::string& flag, auto& value, const std::string& type, const std::string& help) {
    return AddValue(command, flag, value, type, help);
  };
  add("--video", shared.video, "FILE", "The take, from a fixed camera")->required();
  add("--suit", flags.suits, "FILE", "The suit's BVH; one for each actor")->required();
  add("--camera", shared.camera, "FILE", "The calibration, camera.yml")->required();
  add("--out", flags.outs, "FILE", "The BVH to write; one for each --suit")->required();
  CLI::Option* background = add("--background", shared.background, "FILE",
                                "An image or video of the empty stage (default: estimated from the video)");
  add("--key-color", flags.key_colors, "'#rrggbb'", "Find the actor by the suit's colour")->excludes(background);
  add("--time-offset", flags.time_offsets_s, "SECONDS",
      "The video time of the suit's first frame (default: searched, 30 s either way)")
      ->check(NumberBetween(-86400, 86400));
  command.add_flag("--causal", shared.causal, "Use only the past, as live; needs --time-offset");
  add("--smooth", shared.smoothing_s, "SECONDS", "The Gaussian's sigma (default: 0.02, or 0 with --causal)")
      ->check(NumberBetween(0, 10));
  command.add_flag_callback("--no-foot-lock", [&shared] { shared.locks_feet = false; }, "Leave the legs as they are");
  add("--height", flags.heights_m, "METRES", "The actor's, sole to crown as dressed; pins the scale")
      ->check(NumberBetween(kLeastHeightM, kMostHeightM));
  add("--profile", flags.profiles, "FILE", "The actor's body, as --save-profile wrote it");
  add("--save-profile", flags.saved_profiles, "FILE", "Where to write the body that was learnt");
  add("--without", flags.without, "PARTS",
      "Switch off shape, lengths, mounting, clock, floor, contacts, free-fall, suit-root or occlusion")
      ->delimiter(',');
  add("--joint-map", flags.joint_maps, "FILE", "The roles of joints whose names are not recognised");
  AddChoice<BackendRequest>(
      command, "--backend", shared.backend,
      {{"auto", BackendRequest::kAuto}, {"cpu", BackendRequest::kCpu}, {"cuda", BackendRequest::kCuda}},
      "Where to compute (default: auto, the GPU if one works)");
  add("--overlay", shared.overlay, "FILE", "A video to write, with the fitted outline drawn on it");
  add("--report", shared.report, "FILE", "An HTML page to write, with the paths and the stretches to distrust");
  add("--status", flags.statuses, "FILE", "A CSV to write, with each frame's state, uncertainty and contacts");
  command.callback([kept, &flags] {
    const bool is_stdout_taken =
        std::ranges::count(flags.outs, "/dev/stdout") + std::ranges::count(flags.statuses, "/dev/stdout") > 0;
    RunProcess(ToOptions(flags), is_stdout_taken ? std::cerr : std::cout);
  });
}

}  // namespace driftless
