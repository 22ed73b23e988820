# driftless_add_folder(FOLDER [WITH SUBFOLDER...] [USES FOLDER...] [PUBLIC LIBRARY...] [PRIVATE LIBRARY...]
#                      [OPTIONS FLAG...])
# Makes a library of the sources in FOLDER and WITH it: formats/bvh gives driftless_formats_bvh. It can use only the
# folders that were added before it, so no link points back up.
function(driftless_add_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "WITH;USES;PUBLIC;PRIVATE;OPTIONS")
  foreach(used IN LISTS ARG_USES)
    string(REPLACE / _ library driftless_${used})
    if(NOT TARGET ${library})
      message(FATAL_ERROR "${folder} cannot use ${used}, which does not come before it.")
    endif()
    list(APPEND ARG_PUBLIC ${library})
  endforeach()

  set(patterns . ${ARG_WITH})
  list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/${folder}/\\0/*.cc")
  list(TRANSFORM patterns REPLACE "/\\./" /)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  string(REPLACE / _ target driftless_${folder})
  add_library(${target} ${sources})
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  # In a unity build, GCC takes each source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage> ${ARG_OPTIONS})
endfunction()
