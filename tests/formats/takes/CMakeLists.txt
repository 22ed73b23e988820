driftless_add_tests(takes_tests
  SOURCES damage_test.cc fixture_test.cc other_reader_test.cc take_test.cc
  LINK driftless_sample_rigs driftless_formats_takes nlohmann_json::nlohmann_json PkgConfig::ZSTD ZLIB::ZLIB)
target_compile_definitions(takes_tests PRIVATE DRIFTLESS_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
