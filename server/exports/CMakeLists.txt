find_package(TinyGLTF REQUIRED)

add_library(driftless_exports bound_body.cc csv_export.cc export.cc frame_record.cc glb_export.cc tracks.cc)
target_link_libraries(driftless_exports
  PUBLIC driftless_status_summary driftless_tracking
  PRIVATE Boost::headers fmt::fmt TinyGLTF::TinyGLTF)
