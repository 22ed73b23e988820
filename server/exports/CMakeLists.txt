find_package(TinyGLTF REQUIRED)
# Assimp's own CMake files also link what it links privately.
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

add_library(driftless_exports bound_body.cc csv_export.cc export.cc fbx_export.cc frame_record.cc glb_export.cc tracks.cc)
target_link_libraries(driftless_exports
  PUBLIC driftless_status_summary driftless_tracking
  PRIVATE Boost::headers fmt::fmt PkgConfig::ASSIMP TinyGLTF::TinyGLTF)
