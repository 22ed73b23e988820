find_package(benchmark REQUIRED)

add_executable(driftless_bench plain_tracker.cc program_bench.cc speed_goals.cc tracking_bench.cc)
target_compile_definitions(driftless_bench PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
add_dependencies(driftless_bench driftless)
target_link_libraries(driftless_bench PRIVATE
  driftless_processing driftless_test_stage driftless_test_support benchmark::benchmark fmt::fmt nlohmann_json::nlohmann_json
  opencv::core opencv::imgproc opencv::video)
set_target_properties(driftless_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(driftless_live_bench console_load.cc live_bench.cc phone_load.cc)
target_link_libraries(driftless_live_bench PRIVATE
  driftless_drivers_cameras driftless_formats_import driftless_raw_socket driftless_drivers_suits driftless_formats_takes driftless_test_support
  driftless_server_http fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL)
target_compile_definitions(driftless_live_bench PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
add_dependencies(driftless_live_bench driftless)
set_target_properties(driftless_live_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
