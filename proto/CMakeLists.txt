set(schema driftless/v1/pose_stream)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/${schema}.pb)
add_custom_command(OUTPUT ${generated}.cc ${generated}.h
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${schema}.proto
  DEPENDS ${schema}.proto protobuf::protoc
  VERBATIM)

# Generated code is not held to our warnings or lint. The generator expression hides it from cmake/unity.cmake, which
# reads each source before anything is built.
add_library(driftless_proto $<1:${generated}.cc>)
set_target_properties(driftless_proto PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(driftless_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(driftless_proto PUBLIC protobuf::libprotobuf)
