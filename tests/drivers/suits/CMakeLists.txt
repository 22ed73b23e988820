pkg_check_modules(LIBLO REQUIRED IMPORTED_TARGET liblo)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
driftless_add_tests(suits_tests
  SOURCES ${sources}
  LINK driftless_proto driftless_sample_rigs driftless_drivers_suits driftless_raw_socket nlohmann_json::nlohmann_json
    PkgConfig::LIBLO)
target_compile_definitions(suits_tests PRIVATE DRIFTLESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(suits_tests PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
