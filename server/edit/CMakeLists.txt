add_library(driftless_edit edit.cc edit_input.cc step_flags.cc)
target_link_libraries(driftless_edit PUBLIC driftless_motion_edit PRIVATE driftless_batch fmt::fmt)
