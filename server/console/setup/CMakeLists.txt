add_library(driftless_console_setup
  actor_change.cc
  board_json.cc
  calibration_desk.cc
  calibration_run.cc
  config_store.cc
  equipment.cc
  setup.cc
  toml_edit.cc)
target_link_libraries(driftless_console_setup
  PUBLIC driftless_console_json driftless_live
  PRIVATE driftless_server fmt::fmt tomlplusplus::tomlplusplus)
