driftless_add_tests(export_tests
  SOURCES dancer.cc export_test.cc importers_test.cc tables_test.cc
  LINK driftless_formats_export driftless_sample_clips PkgConfig::ASSIMP)
target_compile_definitions(export_tests PRIVATE DRIFTLESS_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
