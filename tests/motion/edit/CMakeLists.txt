add_library(driftless_sample_motions sample_motions.cc)
target_link_libraries(driftless_sample_motions PUBLIC driftless_motion_edit driftless_sample_rigs)
target_compile_options(driftless_sample_motions PRIVATE -O1)

driftless_add_tests(edit_tests
  SOURCES derived_rest_test.cc face_test.cc game_clip_test.cc join_test.cc retarget_test.cc style_test.cc timing_test.cc
  LINK driftless_sample_motions)
