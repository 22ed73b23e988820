find_package(benchmark REQUIRED)

add_executable(driftless_bench plain_tracker.cc tracking_step_bench.cc)
target_link_libraries(driftless_bench PRIVATE
  driftless_server driftless_test_stage driftless_test_support benchmark::benchmark opencv::core opencv::imgproc opencv::video)
set_target_properties(driftless_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
