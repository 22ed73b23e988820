driftless_add_tests(live_tests
  SOURCES live_actor_test.cc overload_test.cc rate_limit_test.cc streaming_test.cc studio.cc suit_clock_test.cc triggers_test.cc
    watched_stage_test.cc
  LINK driftless_server_live driftless_mjpeg_server driftless_raw_socket driftless_sample_rigs driftless_test_stage)

driftless_add_tests(whole_actor_tests
  SOURCES studio.cc whole_actor_test.cc
  LINK driftless_processing driftless_server_live driftless_mjpeg_server driftless_raw_socket driftless_sample_rigs)

driftless_add_tests(live_take_tests SERIAL
  SOURCES live_take_test.cc recording_program_test.cc
  LINK driftless_raw_socket driftless_sample_rigs driftless_drivers_suits driftless_formats_takes)
target_compile_definitions(live_take_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>"
  DRIFTLESS_PROCESS_LIVE="${CMAKE_CURRENT_SOURCE_DIR}/process_live.py")
add_dependencies(live_take_tests driftless)
