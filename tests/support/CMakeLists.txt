add_library(driftless_test_support files.cc ports.cc running_program.cc)
target_link_libraries(driftless_test_support PUBLIC driftless_settings GTest::gmock)
target_compile_definitions(driftless_test_support PRIVATE DRIFTLESS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(driftless_raw_socket raw_socket.cc)
target_link_libraries(driftless_raw_socket PUBLIC driftless_drivers_net PRIVATE GTest::gtest)
target_compile_options(driftless_raw_socket PRIVATE -O1)
