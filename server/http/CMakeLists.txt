add_library(driftless_http
  channel.cc
  http_connection.cc
  origin.cc
  reply.cc
  request_reader.cc
  roster.cc
  router.cc
  server.cc
  stream_connection.cc
  target.cc
  token_guard.cc)
target_link_libraries(driftless_http PUBLIC driftless_net PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
# The system does the work here, and Beast compiles much faster at -O1. For the warnings, see drivers/net.
target_compile_options(driftless_http PRIVATE -O1 "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-tsan>")
