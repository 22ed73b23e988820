driftless_add_tests(replay_tests
  SOURCES bvh_source_test.cc impairments_test.cc link_flags_test.cc replay_test.cc take_source_test.cc watch_test.cc
  LINK driftless_link_flags driftless_replay driftless_sample_rigs driftless_watch nlohmann_json::nlohmann_json)

# Apart, so that the tests above need not wait for the whole program.
driftless_add_tests(replay_command_tests
  SOURCES command_line_test.cc
  LINK driftless_sample_clips driftless_suits)
target_compile_definitions(replay_command_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>"
  DRIFTLESS_FIRST_TAKE="${PROJECT_SOURCE_DIR}/tests/server/takes/fixtures/version-1.mcap")
add_dependencies(replay_command_tests driftless)
