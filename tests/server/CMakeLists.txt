add_subdirectory(batch)
add_subdirectory(config)
add_subdirectory(console)
add_subdirectory(exports)
add_subdirectory(http)
add_subdirectory(live)
add_subdirectory(record)
add_subdirectory(replay)
add_subdirectory(simulation)
add_subdirectory(takes)

driftless_add_tests(server_tests
  SOURCES bad_input_test.cc benchmark_takes_test.cc calibrate_test.cc hard_takes_test.cc info_command_test.cc
    knocked_camera_test.cc process_test.cc
    recorded_suit_test.cc recorded_take_test.cc report_test.cc serve_test.cc take_fixture.cc
  LINK driftless_board_scene driftless_mjpeg_server driftless_sample_rigs driftless_server driftless_take_error
    driftless_test_stage fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(server_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>"
  DRIFTLESS_REPORT_READER="${CMAKE_CURRENT_SOURCE_DIR}/read_report.py")
add_dependencies(server_tests driftless)
