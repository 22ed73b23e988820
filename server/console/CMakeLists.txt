add_library(driftless_console_json json.cc puppet.cc)
target_link_libraries(driftless_console_json PUBLIC driftless_tracking nlohmann_json::nlohmann_json PRIVATE fmt::fmt)

add_library(driftless_console serve.cc)
target_link_libraries(driftless_console PRIVATE driftless_live fmt::fmt spdlog::spdlog)

add_subdirectory(page)
add_subdirectory(setup)
add_subdirectory(takes)
