add_library(driftless_test_support files.cc ports.cc running_program.cc)
target_link_libraries(driftless_test_support PUBLIC driftless_settings GTest::gmock)
target_compile_definitions(driftless_test_support PRIVATE DRIFTLESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
