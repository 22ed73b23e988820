# As a glob, so that installing the packages later configures anew.
file(GLOB playwright CONFIGURE_DEPENDS node_modules/@playwright/test/cli.js)
find_program(NODE_PROGRAM NAMES node nodejs)
find_program(CHROMIUM_PROGRAM chromium)
find_program(FFMPEG_PROGRAM ffmpeg)
if(NOT playwright OR NOT NODE_PROGRAM OR NOT CHROMIUM_PROGRAM OR NOT FFMPEG_PROGRAM)
  add_test(NAME console_in_browser COMMAND ${CMAKE_COMMAND} -E echo
    "Skipped: it needs Node.js, chromium, ffmpeg and `npm ci --prefix tests/browser`, which `./dev test` installs.")
  set_tests_properties(console_in_browser PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
  return()
endif()

add_test(NAME console_in_browser
  COMMAND ${NODE_PROGRAM} ${playwright} test --output ${CMAKE_CURRENT_BINARY_DIR}/results
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(programs DRIFTLESS_PROGRAM=$<TARGET_FILE:driftless> CHROMIUM_PROGRAM=${CHROMIUM_PROGRAM})
set_tests_properties(console_in_browser PROPERTIES RUN_SERIAL ON TIMEOUT 900 ENVIRONMENT "${programs}")
