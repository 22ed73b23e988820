# Of the cameras and of tracking it needs only headers.
add_library(driftless_config
  actors.cc camera_table.cc config.cc config_table.cc console_table.cc links.cc toml_file.cc)
target_link_libraries(driftless_config
  PUBLIC driftless_net driftless_suits
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

add_library(driftless_doctor doctor.cc doctor_camera.cc doctor_ports.cc doctor_takes.cc)
target_link_libraries(driftless_doctor PUBLIC driftless_settings PRIVATE driftless_config driftless_server_files fmt::fmt)
