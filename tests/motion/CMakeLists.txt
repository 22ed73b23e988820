driftless_add_tests(motion_test
  SOURCES
    bvh_test.cc
    clip_test.cc
    frame_view_test.cc
    info_command_test.cc
    joint_map_test.cc
    joint_names_test.cc
    output_file_test.cc
    recorded_files_test.cc
    sample_clips.cc
    suit_recording_test.cc
    ${PROJECT_SOURCE_DIR}/server/cli/info_command.cc
  LINK driftless_motion nlohmann_json::nlohmann_json)
