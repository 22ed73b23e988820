set(weights ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/@mediapipe/pose)
set(files pose_solution_packed_assets.data pose_landmark_full.tflite)
set(hashes
  a63c614bef30d35947f13be361820b1e4e3bec9cfeebf4d11216a18373108e85
  e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f)
foreach(file hash IN ZIP_LISTS files hashes)
  set(found "")
  if(EXISTS ${weights}/${file})
    file(SHA256 ${weights}/${file} found)
  endif()
  if(NOT found STREQUAL hash)
    message(FATAL_ERROR "The person network's ${file} is missing or altered. "
                        "Run `npm ci --prefix tracking/perception/network`, as `./dev build` does.")
  endif()
endforeach()

add_library(driftless_network
  blaze_pose.cc crop_reader.cc inference.cc layer.cc layer_graph.cc packed_graph.cc parallel_network.cc schedule.cc
  tflite_file.cc weights.cc)
target_include_directories(driftless_network SYSTEM PRIVATE ${FLATBUFFERS_INCLUDE_DIR})
target_link_libraries(driftless_network
  PUBLIC Boost::headers driftless_motion
  PRIVATE hwy::hwy opencv::core)
# The hashes are in the command, as neither the compiler nor its cache sees what the assembler includes.
string(MD5 revision "${hashes}")
set_source_files_properties(weights.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "DRIFTLESS_WEIGHTS_FOLDER=\"${weights}\"" COMPILE_OPTIONS -frandom-seed=${revision})
if(DRIFTLESS_SANITIZE)
  # Under a sanitizer a run would take seconds, and no live test would find its actor. No input affects an address there.
  set_property(SOURCE layer.cc APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all -O3)
endif()
