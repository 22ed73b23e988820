add_library(driftless_live
  cast.cc
  latency.cc
  live_actor.cc
  live_server.cc
  log.cc
  monitor.cc
  pose_smoother.cc
  stage_view.cc
  station.cc
  suit_clock.cc
  traits.cc
  vision.cc)
target_link_libraries(driftless_live
  PUBLIC driftless_config driftless_net driftless_record driftless_server_files
  PRIVATE fmt::fmt opencv::core Threads::Threads)
