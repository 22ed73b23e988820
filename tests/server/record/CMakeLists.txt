# With the live server's tests, which also run under the thread sanitizer.
target_sources(live_tests PRIVATE recorder_test.cc)
