driftless_add_tests(batch_tests
  SOURCES batch_fixture.cc places_test.cc recorded_takes_test.cc shoot_test.cc
  LINK driftless_processing_batch driftless_simulation_replay driftless_sample_clips driftless_formats_takes)
target_compile_definitions(batch_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
add_dependencies(batch_tests driftless)
