# A new suit is a file in this folder and a line in protocol.cc.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(driftless_suits ${sources})
target_link_libraries(driftless_suits
  PUBLIC driftless_motion
  PRIVATE driftless_proto fmt::fmt nlohmann_json::nlohmann_json PkgConfig::LZ4 simdjson::simdjson)
# In a unity build, GCC takes each source for a header.
target_compile_options(driftless_suits PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
