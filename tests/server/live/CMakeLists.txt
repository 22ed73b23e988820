driftless_add_tests(live_tests
  SOURCES live_actor_test.cc streaming_test.cc studio.cc suit_clock_test.cc watched_stage_test.cc
    ../../drivers/net/net_fixture.cc
  LINK driftless_live driftless_mjpeg_server driftless_sample_rigs driftless_test_stage fmt::fmt)
