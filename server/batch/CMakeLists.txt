add_library(driftless_batch
  batch_command.cc
  batch_job.cc
  locate.cc
  places.cc
  recorded_takes.cc
  results_folder.cc
  shoot.cc
  table.cc
  workers.cc)
target_link_libraries(driftless_batch PUBLIC driftless_server PRIVATE driftless_takes fmt::fmt)
