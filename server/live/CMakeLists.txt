add_library(driftless_live
  cast.cc
  live_actor.cc
  live_server.cc
  log.cc
  pose_smoother.cc
  serve.cc
  stage_view.cc
  suit_clock.cc
  traits.cc
  vision.cc)
target_link_libraries(driftless_live
  PUBLIC driftless_config driftless_net driftless_record driftless_server_files
  PRIVATE fmt::fmt spdlog::spdlog Threads::Threads)
