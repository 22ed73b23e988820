add_library(driftless_net
  address.cc
  audience.cc
  backlog.cc
  connection.cc
  datagrams.cc
  dialler.cc
  event_loop.cc
  hosts.cc
  listener.cc
  pose_receiver.cc
  pose_sender.cc)
target_link_libraries(driftless_net PUBLIC driftless_motion Threads::Threads PRIVATE Boost::headers fmt::fmt)
# In a unity build, GCC takes each source for a header. Under TSan it warns of Asio's fences, which only add order.
target_compile_options(driftless_net PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage;-Wno-tsan>")
