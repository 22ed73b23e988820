add_library(driftless_scene_readers scene_readers.cc)
target_link_libraries(driftless_scene_readers PUBLIC Eigen3::Eigen PRIVATE driftless_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(driftless_scene_readers PRIVATE DRIFTLESS_READERS_DIR="${PROJECT_SOURCE_DIR}/tests/readers")
target_compile_options(driftless_scene_readers PRIVATE -O1)

driftless_add_tests(fbx_writer_tests
  SOURCES fresh_test.cc passed_on_test.cc puppet.cc records_test.cc
  LINK driftless_formats_fbx_writer driftless_scene_readers)
target_compile_definitions(fbx_writer_tests PRIVATE DRIFTLESS_PIVOTS_FBX="${CMAKE_CURRENT_SOURCE_DIR}/pivots.fbx")
