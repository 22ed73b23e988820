driftless_add_tests(cli_tests
  SOURCES bad_input_test.cc calibrate_test.cc delivery_test.cc edit_test.cc installation_test.cc link_flags_test.cc replay_test.cc
    serve_test.cc
  LINK driftless_board_scene driftless_cli_flags driftless_mjpeg_server driftless_sample_motions driftless_take_fixture
    driftless_scene_readers nlohmann_json::nlohmann_json PkgConfig::ASSIMP)
target_compile_definitions(cli_tests PRIVATE DRIFTLESS_CMAKE="${CMAKE_COMMAND}" DRIFTLESS_BUILD_DIR="${PROJECT_BINARY_DIR}"
  DRIFTLESS_FIRST_TAKE="${PROJECT_SOURCE_DIR}/tests/formats/takes/fixtures/version-1.mcap")
add_dependencies(cli_tests driftless)
