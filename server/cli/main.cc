#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>

#include "motion/output_file.h"
#include "server/cli/calibrate_command.h"
#include "server/cli/info_command.h"
#include "server/cli/process_command.h"
#include "server/cli/process_flags.h"
#include "server/cli/progress_bar.h"
#include "server/simulation/simulate.h"

namespace driftless {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

// CLI::Range lets NaN through.
CLI::Validator NumberBetween(double least, double most) {
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool is_valid = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return is_valid ? "" : fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
  return {check, ""};
}

template <typename Choice, typename Target>
void AddChoice(CLI::App& command, const std::string& flag, Target& choice, const std::map<std::string, Choice>& choices,
               const std::string& help) {
  CLI::Validator is_choice = CLI::IsMember(choices, CLI::ignore_case);
  const std::string names = is_choice.get_description();
  is_choice.description("");
  command
      .add_option_function<std::string>(
          flag, [&choice, choices](const std::string& name) { choice = choices.at(name); }, help)
      ->transform(is_choice)
      ->type_name(names);
}

// Two whole numbers, as in 5x7.
void AddPair(CLI::App& command, const std::string& flag, const std::string& type, const std::string& help,
             const std::function<void(int, int)>& set) {
  const auto parse = [=](const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(CLI::detail::to_lower(text), 'x');
    int first = 0, second = 0;
    if (parts.size() != 2 || !CLI::detail::lexical_cast(parts[0], first) ||
        !CLI::detail::lexical_cast(parts[1], second)) {
      throw CLI::ValidationError(flag, fmt::format("'{}' is not two whole numbers in the form {}", text, type));
    }
    set(first, second);
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name(type);
}

void AddProcess(CLI::App& app, ProcessFlags& flags) {
  CLI::App& command = *app.add_subcommand("process", "Place a suit's recording on the stage, from one video");
  ProcessOptions& shared = flags.shared;
  const auto add = [&](const std::string& flag, auto& value, const std::string& type, const std::string& help) {
    return command.add_option(flag, value, help)->type_name(type)->allow_extra_args(false);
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
  command.callback([&flags] {
    const bool is_stdout_taken =
        std::ranges::count(flags.outs, "/dev/stdout") + std::ranges::count(flags.statuses, "/dev/stdout") > 0;
    RunProcess(ToOptions(flags), is_stdout_taken ? std::cerr : std::cout);
  });
}

void AddInfo(CLI::App& app, InfoOptions& options) {
  CLI::App& command = *app.add_subcommand("info", "Describe a BVH file");
  command.add_option("file", options.file, "The BVH")->type_name("FILE")->required();
  command.add_flag("--json", options.json, "Print JSON");
  command.add_option("--joint-map", options.joint_map, "The roles of joints whose names are not recognised")
      ->type_name("FILE");
  command.callback([&options] { RunInfo(options, std::cout); });
}

CLI::App& AddCalibrationStep(CLI::App& calibrate, const std::string& name, const std::string& help,
                             void (*run)(const CalibrateFlags&, std::ostream&), CalibrateFlags& flags) {
  CLI::App& command = *calibrate.add_subcommand(name, help);
  Board& board = flags.board;
  AddPair(command, "--squares", "COLUMNSxROWS", "Of the board (default: 5x7)",
          [&board](int columns, int rows) { std::tie(board.columns, board.rows) = std::pair(columns, rows); });
  command.add_option("--square-size", flags.square_m, "A square's side (default: 0.2)")->type_name("METRES");
  command.add_option("--marker-size", flags.marker_m, "A marker's side (default: 0.75 of a square)")
      ->type_name("METRES");
  command.add_option("--dictionary", board.dictionary, "OpenCV's name for the markers (default: DICT_4X4_50)")
      ->type_name("NAME");
  command.add_option("--out", flags.out, "The file to write")->type_name("FILE")->required();
  command.callback([&flags, run] { run(flags, flags.out == "/dev/stdout" ? std::cerr : std::cout); });
  return command;
}

void AddSources(CLI::App& command, std::string_view picture_suffix, int watch_s, CalibrateFlags& flags) {
  command.add_option("sources", flags.sources, "Images, videos or folders; or one live camera, /dev/videoN or a URL")
      ->type_name("SOURCE")
      ->required();
  command
      .add_option("--picture", flags.picture,
                  fmt::format("The PNG or JPEG to check the result by (default: --out, ending in {})", picture_suffix))
      ->type_name("FILE");
  AddPair(command, "--size", "WxH", "A live camera's mode (default: its largest, up to 1920x1080)",
          [&flags](int width, int height) { flags.camera_size = {width, height}; });
  command
      .add_option("--seconds", flags.watch_s, fmt::format("The longest to watch a live camera (default: {})", watch_s))
      ->type_name("SECONDS")
      ->check(NumberBetween(0.1, 600));
}

void AddCalibrate(CLI::App& app, CalibrateFlags& flags) {
  CLI::App& calibrate =
      *app.add_subcommand("calibrate", "Make a camera.yml: print a board, wave it, lay it on the floor");
  calibrate.require_subcommand(0, 1);
  calibrate.callback([&calibrate] {
    if (calibrate.get_subcommands().empty())
      throw UsageError("Name a step (board, lens or stage); see calibrate --help.");
  });

  CLI::App& board = AddCalibrationStep(calibrate, "board", "Write a ChArUco board to print, as .pdf or .png",
                                       RunCalibrateBoard, flags);
  AddChoice<Paper>(board, "--paper", flags.paper,
                   {{"a4", Paper::kA4}, {"letter", Paper::kLetter}, {"a3", Paper::kA3}, {"whole", Paper::kWhole}},
                   "The sheets to tile it over, or one page as large as it needs (default: a4)");

  CLI::App& lens = AddCalibrationStep(calibrate, "lens", "Measure the lens, from the board held at many angles",
                                      RunCalibrateLens, flags);
  AddSources(lens, kCoverageSuffix, kLensWatchS, flags);

  CLI::App& stage = AddCalibrationStep(
      calibrate, "stage", "Place the camera, from the board at rest on the floor or a wall", RunCalibrateStage, flags);
  AddSources(stage, kFloorSuffix, kStageWatchS, flags);
  stage.add_option("--lens", flags.lens, "A lens.yml, a camera.yml or OpenCV's calibration")
      ->type_name("FILE")
      ->required();
  const auto add_height = [&](const std::string& flag, auto& value, double least, double most,
                              const std::string& help) {
    return stage.add_option(flag, value, help)->type_name("METRES")->check(NumberBetween(least, most));
  };
  CLI::Option* on_floor = add_height("--board-height", flags.board_height_m, -10, 10,
                                     "Of the print above the floor: the board's thickness (default: 0)");
  add_height("--wall-height", flags.wall_height_m, 0, 10, "The board hangs level on a wall, with its centre this high")
      ->excludes(on_floor);
  add_height("--camera-height", flags.camera_height_m, 0.01, 30,
             "Of the lens, by tape: checks the result and steadies it");
}

struct SimulateFlags {
  SimulationOptions options;
  std::filesystem::path folder;
};

void AddSimulate(CLI::App& app, SimulateFlags& flags) {
  CLI::App& command = *app.add_subcommand("simulate", "Write a made-up take, with its truth");
  SimulationOptions& options = flags.options;
  command.add_option("--out", flags.folder, "Where to write the take")->type_name("FOLDER")->required();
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
  command.add_flag("--monochrome", options.monochrome, "Film without colour");
  command
      .add_option_function<std::string>(
          "--suit-color",
          [&options](const std::string& text) { options.suit_color = ParseColor("--suit-color", text); },
          "Dress the actor in one colour, for --key-color")
      ->type_name("'#rrggbb'");
  command.add_flag("--rest-frame", options.rest_frame, "Begin the BVH with a rest pose, as some vendors do");
  command.callback([&flags] {
    {
      ProgressBar bar;
      WriteSimulatedTake(flags.options, flags.folder, [&](double done) { bar.Show("Simulating", done); });
    }
    std::cout << "Wrote " << flags.folder.string() << '\n';
  });
}

int Fail(std::string sentence, int exit_code) {
  // File and joint names may hold line breaks and terminal codes.
  std::ranges::replace_if(sentence, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
  std::cerr << "driftless: " << sentence << '\n';
  return exit_code;
}

int Run(int argc, char** argv) {
  CLI::App app("Optical-inertial motion capture: a suit's rotations, placed on the stage by one camera.", "driftless");
  app.set_version_flag("--version", "driftless " DRIFTLESS_VERSION);
  app.require_subcommand(0, 1);
  ProcessFlags process;
  InfoOptions info;
  SimulateFlags simulate;
  CalibrateFlags calibrate;
  AddCalibrate(app, calibrate);
  AddProcess(app, process);
  AddInfo(app, info);
  AddSimulate(app, simulate);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return Fail(fmt::format("{}; see --help.", error.what()), kWrongCall);
  }
  return app.get_subcommands().empty()
             ? Fail("Name a command (calibrate, process, info or simulate); see --help.", kWrongCall)
             : 0;
}

}  // namespace
}  // namespace driftless

int main(int argc, char** argv) {
  using namespace driftless;
  try {
    RemoveUncommittedFilesOnSignals();
    return Run(argc, argv);
  } catch (const UsageError& error) {
    return Fail(error.what(), kWrongCall);
  } catch (const CudaError& error) {
    return Fail(std::string("The GPU failed (") + error.what() + "); use --backend cpu.", kFailure);
  } catch (const std::exception& error) {
    return Fail(error.what(), kFailure);
  }
}
