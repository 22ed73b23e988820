driftless_add_tests(fbx_tests
  SOURCES damage_test.cc meshes_test.cc others_test.cc records_test.cc sample_files.cc takes_test.cc
  LINK driftless_formats_fbx driftless_scene_readers ZLIB::ZLIB)
target_compile_definitions(fbx_tests PRIVATE DRIFTLESS_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
