driftless_add_tests(http_tests
  SOURCES access_test.cc client.cc files_test.cc limits_test.cc parsers_test.cc routing_test.cc streams_test.cc tls_test.cc
  LINK driftless_server_http driftless_raw_socket)
