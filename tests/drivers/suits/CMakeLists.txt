pkg_check_modules(LIBLO REQUIRED IMPORTED_TARGET liblo)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
if(sources)
driftless_add_tests(suits_tests
  SOURCES ${sources}
  LINK driftless_sample_rigs driftless_suits fmt::fmt nlohmann_json::nlohmann_json PkgConfig::LIBLO)
endif()
