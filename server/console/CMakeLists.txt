# What the console's parts share.
add_library(driftless_console_json json.cc puppet.cc)
target_link_libraries(driftless_console_json PUBLIC driftless_tracking nlohmann_json::nlohmann_json PRIVATE fmt::fmt)

add_library(driftless_console
  console.cc
  gauge.cc
  metrics.cc
  picture_packet.cc
  pose_feed.cc
  recording_routes.cc
  serve.cc
  server_log.cc
  status_json.cc
  troubles.cc)
target_link_libraries(driftless_console
  PUBLIC driftless_console_json driftless_live spdlog::spdlog
  PRIVATE driftless_console_page driftless_console_setup driftless_console_takes driftless_http driftless_status_summary
    fmt::fmt)
target_compile_definitions(driftless_console PRIVATE DRIFTLESS_VERSION="${PROJECT_VERSION}")

add_subdirectory(page)
add_subdirectory(setup)
add_subdirectory(takes)

# JSON compiles in half the time at -O1, where GCC 12 misjudges std::optional. None of this is on a pose's way.
foreach(target driftless_console_json driftless_console driftless_console_setup driftless_console_takes)
  target_compile_options(${target} PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endforeach()
