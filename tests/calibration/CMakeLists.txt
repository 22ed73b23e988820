driftless_add_tests(calibration_tests
  SOURCES camera_file_test.cc camera_test.cc
  LINK driftless_calibration opencv::calib3d opencv::core)
add_subdirectory(print)
