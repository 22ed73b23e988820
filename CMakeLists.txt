cmake_minimum_required(VERSION 3.25)
project(Driftless VERSION 0.1.0 LANGUAGES CXX)

option(DRIFTLESS_TESTS "Build the tests and benchmarks" ON)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

# Each uses only those before it.
add_subdirectory(base)
add_subdirectory(motion)
add_subdirectory(calibration)
add_subdirectory(cuda)
add_subdirectory(tracking)
add_subdirectory(proto)
add_subdirectory(formats)
add_subdirectory(drivers)
add_subdirectory(processing)
add_subdirectory(simulation)
add_subdirectory(server)
add_subdirectory(cli)

if(DRIFTLESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
include(cmake/unity.cmake)
