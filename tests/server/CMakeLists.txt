pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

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
  SOURCES any_room_test.cc bad_input_test.cc benchmark_takes_test.cc calibrate_test.cc edit_test.cc hard_takes_test.cc
    info_command_test.cc installation_test.cc knocked_camera_test.cc process_test.cc
    recorded_suit_test.cc recorded_take_test.cc report_test.cc serve_test.cc suit_faults_test.cc take_fixture.cc
  LINK driftless_board_scene driftless_edit driftless_mjpeg_server driftless_sample_motions driftless_server
    driftless_take_error driftless_test_stage fmt::fmt nlohmann_json::nlohmann_json PkgConfig::ASSIMP)
target_compile_definitions(server_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>"
  DRIFTLESS_CMAKE="${CMAKE_COMMAND}" DRIFTLESS_BUILD_DIR="${PROJECT_BINARY_DIR}"
  DRIFTLESS_REPORT_READER="${CMAKE_CURRENT_SOURCE_DIR}/read_report.py")
add_dependencies(server_tests driftless)
