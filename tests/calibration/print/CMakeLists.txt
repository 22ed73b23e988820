driftless_add_tests(print_tests
  SOURCES print_test.cc seams_test.cc
  LINK driftless_calibration_print opencv::aruco opencv::core opencv::imgproc PNG::PNG)
