add_library(driftless_takes
  ../file_name.cc
  mcap_scanner.cc
  mcap_writer.cc
  take_decoder.cc
  take_losses.cc
  take_messages.cc
  take_reader.cc
  take_writer.cc)
target_link_libraries(driftless_takes
  PUBLIC driftless_motion
  PRIVATE driftless_suits driftless_take_proto fmt::fmt PkgConfig::ZSTD ZLIB::ZLIB)
# In a unity build, GCC takes each source for a header.
target_compile_options(driftless_takes PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
