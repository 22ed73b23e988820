add_subdirectory(replay)

add_library(driftless_take_error take_error.cc)
target_link_libraries(driftless_take_error PUBLIC driftless_settings PRIVATE driftless_formats_import nlohmann_json::nlohmann_json)

add_executable(driftless_compare compare_main.cc)
target_link_libraries(driftless_compare PRIVATE driftless_take_error)
set_target_properties(driftless_compare PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

driftless_add_tests(simulation_tests
  SOURCES performance_test.cc simulate_test.cc take_error_test.cc
  LINK driftless_formats_import driftless_simulation driftless_take_error nlohmann_json::nlohmann_json)
target_compile_definitions(simulation_tests PRIVATE DRIFTLESS_COMPARE_PROGRAM="$<TARGET_FILE:driftless_compare>"
  DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
add_dependencies(simulation_tests driftless driftless_compare)
