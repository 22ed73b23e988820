add_library(driftless_simulation
  actor.cc
  board_renderer.cc
  figure.cc
  figure_renderer.cc
  floor_path.cc
  footwork.cc
  image_sensor.cc
  performance.cc
  simulate.cc
  studio.cc
  suit.cc
  take_folder.cc)
target_link_libraries(driftless_simulation
  PUBLIC driftless_motion
  PRIVATE driftless_calibration driftless_drivers fmt::fmt nlohmann_json::nlohmann_json opencv::core opencv::imgproc)
