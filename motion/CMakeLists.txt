add_library(driftless_motion
  bvh_reader.cc
  bvh_scanner.cc
  bvh_writer.cc
  clip.cc
  euler.cc
  feet/foot_lock.cc
  feet/footing.cc
  feet/hand_hold.cc
  feet/leg_ik.cc
  feet/limb_points.cc
  feet/live_foot_lock.cc
  figure.cc
  frame_time.cc
  frame_view.cc
  humanoid.cc
  in_between.cc
  joint_map.cc
  joint_names.cc
  length_unit.cc
  line_reader.cc
  output_file.cc
  removal_on_signal.cc
  rig/body_chains.cc
  rig/character.cc
  rig/gltf_nodes.cc
  rig/joint_matcher.cc
  rig/retargeter.cc
  rig/rig.cc
  rig/rig_keeper.cc
  rig/rig_mapper.cc
  rig/rigged_clip.cc
  rig/soles.cc
  skeleton.cc
  suit_recording.cc
  unique_names.cc)
target_link_libraries(driftless_motion PUBLIC driftless_settings Eigen3::Eigen fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

add_library(driftless_motion_edit edit/cartoon.cc edit/join.cc edit/retarget.cc edit/seam.cc edit/springs.cc edit/timing.cc)
target_link_libraries(driftless_motion_edit PUBLIC driftless_motion)
