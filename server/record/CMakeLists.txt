add_library(driftless_record pre_roll.cc recorder.cc roster.cc running_take.cc take_file.cc take_queue.cc)
target_link_libraries(driftless_record PUBLIC driftless_takes PRIVATE driftless_drivers fmt::fmt Threads::Threads)
