# driftless_add_schemas(TARGET SCHEMA...), each without its extension.
function(driftless_add_schemas target)
  add_library(${target})
  foreach(schema IN LISTS ARGN)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/${schema}.pb)
    add_custom_command(OUTPUT ${generated}.cc ${generated}.h
      COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${schema}.proto
      DEPENDS ${schema}.proto protobuf::protoc
      VERBATIM)
    # Generated code is not held to our warnings or lint. The generator expression hides it from cmake/unity.cmake,
    # which reads each source before anything is built.
    target_sources(${target} PRIVATE $<1:${generated}.cc>)
  endforeach()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

driftless_add_schemas(driftless_proto driftless/v1/pose_stream)

driftless_add_schemas(driftless_take_proto driftless/v1/take foxglove/CompressedImage)
target_link_libraries(driftless_take_proto PUBLIC driftless_proto)
target_compile_options(driftless_take_proto PRIVATE -O1)  # The poses inside these messages are most of the work.
