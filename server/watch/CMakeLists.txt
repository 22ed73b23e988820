add_library(driftless_watch pose_lines.cc stream_recording.cc watch.cc)
target_link_libraries(driftless_watch
  PUBLIC driftless_net
  PRIVATE driftless_status_summary fmt::fmt nlohmann_json::nlohmann_json)
