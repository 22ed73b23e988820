#include <iostream>

#include "base/line_reader.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/flag_types.h"
#include "simulation/simulate.h"

namespace driftless {
namespace {

struct SimulateFlags {
  SimulationOptions options;
  std::filesystem::path folder;
};

}  // namespace

void AddSimulate(CLI::App& app) {
  const auto flags = std::make_shared<SimulateFlags>();
  CLI::App& command = *app.add_subcommand("simulate", "Write a made-up take, with its truth");
  SimulationOptions& options = flags->options;
  command.add_option("--out", flags->folder, "Where to write the take")->type_name("FOLDER")->required();
  command.add_option("--seed", options.seed, "Chooses the actor, motion, room and errors")->capture_default_str();
  AddChoice<SimulatedMotion>(command, "--motion", options.motion,
                             {{"all", SimulatedMotion::kAll},
                              {"walk", SimulatedMotion::kWalk},
                              {"jump", SimulatedMotion::kJump},
                              {"slide", SimulatedMotion::kSlide}},
                             "What the actor does (default: all)");
  command.add_option("--seconds", options.seconds, "The time that both recordings cover")->capture_default_str();
  AddPair(command, "--size", "WxH", "Of the video (default: 1280x720)",
          [&options](int width, int height) { options.size = {width, height}; });
  command.add_option("--frame-rate", options.frame_rate, "Of the video")->capture_default_str();
  command.add_option("--time-offset", options.time_offset_s,
                     "The video time of the suit's first frame (default: by the seed)");
  command.add_option("--cameras", options.cameras, "How many film the take, up to 4")->capture_default_str();
  command.add_flag("--hand-held", options.hand_held, "Have the first camera pan after the actor, and sway");
  command.add_flag("--monochrome", options.monochrome, "Film without colour");
  command
      .add_option_function<std::string>(
          "--suit-color",
          [&options](const std::string& text) { options.suit_color = ParseColor("--suit-color", text); },
          "Dress the actor in one colour, for --key-color")
      ->type_name("'#rrggbb'");
  command.add_flag("--rest-frame", options.rest_frame, "Begin the BVH with a rest pose, as some vendors do");
  CLI::Option* boards = command.add_flag("--boards", options.boards, "Also film the calibration board");
  command.add_option("--square-size", options.square_m, "Of that board")
      ->type_name("METRES")
      ->capture_default_str()
      ->needs(boards);
  command.footer("Example:\n  driftless simulate --out trial --seconds 8");
  command.callback([flags] {
    {
      ProgressBar bar;
      WriteSimulatedTake(flags->options, flags->folder, [&](double done) { bar.Show("Simulating", done); });
    }
    std::cout << "Wrote " << Printable(flags->folder.string()) << '\n';
  });
}

}  // namespace driftless
