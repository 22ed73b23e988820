add_library(driftless_server_console_page page.cc)
target_link_libraries(driftless_server_console_page PUBLIC driftless_settings)

# As a glob, so that installing the packages later configures anew.
file(GLOB installed CONFIGURE_DEPENDS node_modules/.package-lock.json)
find_program(NODE_PROGRAM NAMES node nodejs)
if(NOT installed OR NOT NODE_PROGRAM)
  message(WARNING "The console will have no page, as Node.js or the page's packages are missing. "
                  "Run `npm ci --prefix server/console/page`, as `./dev build` does.")
  return()
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/bundle)
set(bundle index.html console.js console.css camera.html camera.js camera.css icon.svg licences.txt)
list(TRANSFORM bundle PREPEND ${folder}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${NODE_PROGRAM} bundle.js ${folder}
  DEPENDS ${sources} ${installed} bundle.js tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Bundling the console's page"
  VERBATIM)
# The compiler does not report what the assembler includes, and a compiler cache would not see it change.
set_source_files_properties(page.cc PROPERTIES
  OBJECT_DEPENDS "${bundle}" COMPILE_DEFINITIONS "DRIFTLESS_PAGE_FOLDER=\"${folder}\"" SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(driftless_server_console_page PROPERTIES CXX_COMPILER_LAUNCHER "")
