add_library(driftless_replay bvh_source.cc impairments.cc playback.cc replay.cc take_source.cc)
target_link_libraries(driftless_replay PUBLIC driftless_net driftless_suits driftless_takes PRIVATE fmt::fmt)
