add_library(driftless_batch
  batch_command.cc
  batch_job.cc
  recorded_takes.cc
  results_folder.cc
  table.cc
  workers.cc)
target_link_libraries(driftless_batch PUBLIC driftless_server PRIVATE driftless_takes fmt::fmt)
