add_library(driftless_sample_rigs sample_rigs.cc)
target_link_libraries(driftless_sample_rigs PUBLIC driftless_sample_clips)
target_compile_options(driftless_sample_rigs PRIVATE -O1)

driftless_add_tests(rig_tests
  SOURCES grip_test.cc rig_mapper_test.cc rig_test.cc rigged_clip_test.cc
  LINK driftless_sample_rigs)
