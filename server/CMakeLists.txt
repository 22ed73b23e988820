add_subdirectory(batch)
add_subdirectory(config)
add_subdirectory(console)
add_subdirectory(edit)
add_subdirectory(exports)
add_subdirectory(http)
add_subdirectory(live)
add_subdirectory(record)
add_subdirectory(replay)
add_subdirectory(simulation)
add_subdirectory(takes)
add_subdirectory(watch)

add_library(driftless_link_flags link_flags.cc)
target_link_libraries(driftless_link_flags PUBLIC driftless_net driftless_suits PRIVATE fmt::fmt)

add_library(driftless_status_summary status_summary.cc)
target_link_libraries(driftless_status_summary PUBLIC driftless_motion)

# Files that live and offline work both read.
add_library(driftless_server_files background_file.cc profile_file.cc)
target_link_libraries(driftless_server_files
  PUBLIC driftless_drivers driftless_tracking
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_library(driftless_server
  calibrate/lens_coach.cc
  calibrate/pictures.cc
  calibrate/results.cc
  calibrate/sightings.cc
  calibrate/sources.cc
  cli/calibrate_command.cc
  cli/calibrate_report.cc
  cli/distinct_files.cc
  cli/info_command.cc
  cli/lens_prompts.cc
  cli/process_command.cc
  cli/process_flags.cc
  cli/progress_bar.cc
  drawing.cc
  offline/actor.cc
  offline/actor_input.cc
  offline/diagnosis.cc
  offline/findings.cc
  offline/footage.cc
  offline/footage_source.cc
  offline/overlay.cc
  offline/process.cc
  offline/recorded_suit.cc
  offline/report/actor_story.cc
  offline/report/markup.cc
  offline/report/path_plot.cc
  offline/report/report.cc
  offline/report/stills.cc
  offline/report/stretches.cc
  offline/report/time_plot.cc
  offline/stage_picture.cc
  offline/status_file.cc
  offline/suit_findings.cc
)
target_link_libraries(driftless_server
  PUBLIC driftless_calibration driftless_exports driftless_server_files driftless_simulation driftless_status_summary
    driftless_takes
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json opencv::core opencv::imgproc)

# Only this folder includes CLI11, so that it is compiled once.
add_executable(driftless
  cli/flags/calibrate.cc
  cli/flags/doctor.cc
  cli/flags/edit.cc
  cli/flags/flag_types.cc
  cli/flags/info.cc
  cli/flags/main.cc
  cli/flags/process.cc
  cli/flags/replay.cc
  cli/flags/serve.cc
  cli/flags/simulate.cc
  cli/flags/watch.cc)
target_link_libraries(driftless
  PRIVATE driftless_batch driftless_console driftless_console_takes driftless_doctor driftless_edit
    driftless_link_flags driftless_replay
    driftless_server driftless_watch CLI11::CLI11 fmt::fmt)
target_compile_definitions(driftless PRIVATE DRIFTLESS_VERSION="${PROJECT_VERSION}")
set_target_properties(driftless PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
