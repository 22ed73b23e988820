#include <algorithm>
#include <iostream>

#include "server/batch/batch_command.h"
#include "server/cli/flags/commands.h"
#include "server/cli/flags/flag_types.h"
#include "server/cli/process_command.h"
#include "server/cli/process_flags.h"

namespace driftless {
namespace {

// Which flags are needed depends on whether there are recorded takes, so the parser cannot tell.
void RequireProcessFlags(const CLI::App& command, const ProcessFlags& flags) {
  if (flags.takes.empty() || command.count("--video") > 0) {
    for (const char* flag : {"--video", "--suit", "--camera", "--out"}) {
      if (command.count(flag) == 0) throw CLI::RequiredError(flag);
    }
    if (!flags.takes.empty()) throw CLI::ExtrasError({flags.takes.begin(), flags.takes.end()});
  }
  if (flags.takes.empty() && !flags.actor_names.empty()) throw CLI::RequiresError("--actor", "a recorded take");
  if (flags.outs.empty()) throw CLI::RequiredError("--out");
}

}  // namespace

void AddProcess(CLI::App& app) {
  const auto kept = std::make_shared<ProcessFlags>();
  ProcessFlags& flags = *kept;
  CLI::App& command = *app.add_subcommand("process", "Place a suit's recording on the stage, from one video");
  ProcessOptions& shared = flags.shared;
  const auto add = [&](const std::string& flag, auto& value, const std::string& type, const std::string& help) {
    return AddValue(command, flag, value, type, help);
  };
  command
      .add_option("takes", flags.takes, "Recorded takes, or folders of them; else give --video, --suit and --camera")
      ->type_name("TAKE.mcap");
  add("--video", shared.video, "FILE", "The take or the day's shoot, from a fixed camera");
  add("--suit", flags.suits, "FILE", "The suit's BVH, one for each actor; or a folder of takes to locate in the video");
  add("--actor", flags.actor_names, "NAME", "Of a recorded take, solve only this actor; may be repeated");
  add("--camera", shared.camera, "FILE", "The calibration, camera.yml (default: a recorded take's own)");
  add("--out", flags.outs, "FILE", "The file to write, one for each actor; or a folder for many takes");
  std::map<std::string, std::string> formats;
  for (const std::string_view extension : ResultExtensions()) formats.emplace(extension.substr(1), extension);
  AddChoice(command, "--format", flags.extension, formats, "Of the results in a folder (default: bvh)");
  add("--jobs", flags.jobs, "N", "How many takes to solve at once (default: by the cores and the memory)")
      ->check(NumberBetween(1, 1024));
  command.add_flag("--force", flags.force, "Solve again the takes whose results are in the folder already");
  CLI::Option* background = add("--background", shared.background, "FILE",
                                "An image or video of the empty stage (default: learnt from the video)");
  add("--key-color", flags.key_colors, "'#rrggbb'", "Find the actor by the suit's colour")->excludes(background);
  add("--time-offset", flags.time_offsets_s, "SECONDS",
      "The video time of the suit's first frame (default: searched, 30 s either way)")
      ->check(NumberBetween(-86400, 86400));
  command.add_flag("--causal", shared.causal, "Use only the past, as live; needs --time-offset, or a recorded take");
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
  command.footer(
      "Examples:\n  driftless process jump.mcap --out jump.glb\n"
      "  driftless process --video take.mp4 --suit suit.bvh --camera camera.yml --out fused.bvh");
  command.callback([kept, &flags, &command] {
    RequireProcessFlags(command, flags);
    if (IsBatch(flags)) return RunBatch(flags, std::cout);
    const bool is_stdout_taken =
        std::ranges::count(flags.outs, "/dev/stdout") + std::ranges::count(flags.statuses, "/dev/stdout") > 0;
    std::ostream& out = is_stdout_taken ? std::cerr : std::cout;
    RunProcess(flags.takes.empty() ? ToOptions(flags) : OptionsOfOneTake(flags, out), out);
  });
}

}  // namespace driftless
