add_subdirectory(edit)
add_subdirectory(rig)

add_library(driftless_sample_clips sample_clips.cc)
target_link_libraries(driftless_sample_clips PUBLIC driftless_motion GTest::gmock)
target_compile_options(driftless_sample_clips PRIVATE -O1)

driftless_add_tests(motion_tests
  SOURCES
    bvh_test.cc
    clip_test.cc
    feet_test.cc
    frame_time_test.cc
    frame_view_test.cc
    gaussian_test.cc
    joint_map_test.cc
    joint_names_test.cc
    output_file_test.cc
    recorded_files_test.cc
    suit_recording_test.cc
  LINK driftless_sample_clips nlohmann_json::nlohmann_json)
