add_subdirectory(batch)
add_subdirectory(graph)
add_subdirectory(pinning)
add_subdirectory(results)

add_library(driftless_take_fixture take_fixture.cc)
target_link_libraries(driftless_take_fixture PUBLIC driftless_base driftless_take_error driftless_test_support)
target_compile_definitions(driftless_take_fixture PUBLIC DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
target_compile_options(driftless_take_fixture PRIVATE -O1)

driftless_add_tests(processing_tests
  SOURCES actor_input_test.cc any_room_test.cc benchmark_takes_test.cc cameras_test.cc gpu_failure_test.cc
    hard_takes_test.cc info_test.cc process_test.cc recorded_suit_test.cc recorded_take_test.cc
    report_test.cc suit_faults_test.cc watch_test.cc
  LINK driftless_processing driftless_processing_inspect driftless_sample_motions driftless_take_fixture
    driftless_test_stage nlohmann_json::nlohmann_json)
target_compile_definitions(processing_tests PRIVATE DRIFTLESS_REPORT_READER="${CMAKE_CURRENT_SOURCE_DIR}/read_report.py")
add_dependencies(processing_tests driftless)
