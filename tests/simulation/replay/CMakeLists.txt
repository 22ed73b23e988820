driftless_add_tests(replay_tests
  SOURCES bvh_source_test.cc impairments_test.cc replay_test.cc take_source_test.cc
  LINK driftless_cli_flags driftless_processing_inspect driftless_sample_rigs driftless_simulation_replay
    nlohmann_json::nlohmann_json)
