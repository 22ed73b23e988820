add_library(driftless_replay bvh_source.cc impairments.cc playback.cc replay.cc)
target_link_libraries(driftless_replay PUBLIC driftless_net driftless_suits PRIVATE fmt::fmt)
