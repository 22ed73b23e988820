driftless_add_tests(net_tests
  SOURCES address_test.cc backlog_test.cc event_loop_test.cc net_fixture.cc pose_receiver_test.cc pose_sender_test.cc
    standing_queue_test.cc
  LINK driftless_raw_socket)
