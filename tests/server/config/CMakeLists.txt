driftless_add_tests(config_tests SOURCES config_test.cc LINK driftless_server_config driftless_sample_clips)
target_compile_definitions(config_tests PRIVATE DRIFTLESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

driftless_add_tests(doctor_tests
  SOURCES doctor_test.cc
  LINK driftless_server_config_doctor driftless_fake_webcam driftless_mjpeg_server driftless_drivers_net
    driftless_sample_clips
    driftless_drivers_suits)
