add_library(driftless_motion
  bvh_reader.cc
  bvh_scanner.cc
  bvh_writer.cc
  clip.cc
  euler.cc
  figure.cc
  frame_view.cc
  humanoid.cc
  joint_map.cc
  joint_names.cc
  length_unit.cc
  line_reader.cc
  output_file.cc
  removal_on_signal.cc
  skeleton.cc
  suit_recording.cc)
target_link_libraries(driftless_motion PUBLIC driftless_settings Eigen3::Eigen fmt::fmt)
