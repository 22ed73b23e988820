# FFmpeg's own NVDEC code, over stand-ins for NVIDIA's two libraries. It wants every function that its header names.
find_file(FFNVCODEC_LOADER ffnvcodec/dynlink_loader.h)
if(NOT FFNVCODEC_LOADER)
  message(STATUS "Without libffmpeg-nvenc-dev, decoding on the GPU is not tested")
  return()
endif()
file(READ ${FFNVCODEC_LOADER} loader)
string(REGEX MATCHALL "\"cu[A-Za-z0-9_]+\"" functions "${loader}")
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE "\"(.*)\"" "extern \"C\" [[gnu::weak]] int \\1() noexcept { return 0@end@ }")
list(JOIN functions "\n" functions)
set(end ";")
file(CONFIGURE OUTPUT idle_functions.cpp CONTENT "${functions}\n" @ONLY)
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")

add_library(driftless_stand_in_nvdec SHARED stand_in_nvdec.cc ${CMAKE_CURRENT_BINARY_DIR}/idle_functions.cpp)
target_link_libraries(driftless_stand_in_nvdec PRIVATE driftless_settings)
# A look-up in it reaches the other.
add_library(driftless_stand_in_nvcuvid SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(driftless_stand_in_nvcuvid PUBLIC driftless_stand_in_nvdec)
target_link_options(driftless_stand_in_nvcuvid PUBLIC LINKER:--no-as-needed)
set_target_properties(driftless_stand_in_nvdec PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(driftless_stand_in_nvcuvid PROPERTIES OUTPUT_NAME nvcuvid SOVERSION 1)

driftless_add_tests(cuda_route_tests
  SOURCES route_test.cc
  LINK driftless_emulated_cuda driftless_processing driftless_stand_in_nvcuvid)
target_compile_definitions(cuda_route_tests PRIVATE DRIFTLESS_PROGRAM="$<TARGET_FILE:driftless>")
add_dependencies(cuda_route_tests driftless)
