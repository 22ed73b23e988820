add_library(driftless_console_takes
  child_program.cc
  job_queue.cc
  live_playback.cc
  playback.cc
  results.cc
  solve_take.cc
  take_desk.cc
  take_shelf.cc)
target_link_libraries(driftless_console_takes
  PUBLIC driftless_console_json driftless_live
  PRIVATE driftless_batch fmt::fmt)
