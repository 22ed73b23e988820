driftless_add_tests(base_tests
  SOURCES files_test.cc frame_view_test.cc output_file_test.cc parallel_test.cc printable_test.cc
  LINK driftless_sample_clips)
