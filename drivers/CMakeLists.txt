driftless_add_folder(drivers/cameras USES base PRIVATE Boost::headers PkgConfig::FFMPEG)
if(DRIFTLESS_DEMO_ONLY)
  return()
endif()

driftless_add_folder(drivers/cameras/live USES drivers/cameras
  PRIVATE Boost::headers OpenSSL::SSL PkgConfig::AVDEVICE PkgConfig::FFMPEG
  OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
driftless_add_folder(drivers/suits USES formats/gltf formats/json formats/poses PRIVATE PkgConfig::LZ4 simdjson::simdjson)
# Under TSan, GCC warns of Asio's fences, which only add order.
driftless_add_folder(drivers/net USES drivers/suits PRIVATE Boost::headers OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
driftless_add_folder(drivers/triggers USES drivers/net PRIVATE Boost::headers pugixml::pugixml
  OPTIONS ${DRIFTLESS_COLD} $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
