driftless_add_tests(console_tests
  SOURCES console_fixture.cc live_routes_test.cc setup_test.cc takes_test.cc toml_edit_test.cc troubles_test.cc
  LINK driftless_raw_socket driftless_server_console)
target_compile_definitions(console_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>"
  DRIFTLESS_METRICS_READER="${CMAKE_CURRENT_SOURCE_DIR}/read_metrics.py")
target_compile_options(console_tests PRIVATE -O0)  # The program does the work.
add_dependencies(console_tests driftless)

driftless_add_tests(phone_tests SOURCES phone_test.cc LINK driftless_server_console_phone)
