add_library(driftless_calibration camera.cc camera_file.cc storage_file.cc)
target_link_libraries(driftless_calibration PUBLIC driftless_motion PRIVATE fmt::fmt opencv::core)
