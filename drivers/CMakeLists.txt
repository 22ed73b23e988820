driftless_add_folder(drivers/suits USES formats/gltf formats/json formats/poses PRIVATE PkgConfig::LZ4)
# Under TSan, GCC warns of Asio's fences, which only add order.
driftless_add_folder(drivers/net USES drivers/suits PRIVATE Boost::headers OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
driftless_add_folder(drivers/cameras USES base PRIVATE PkgConfig::AVDEVICE PkgConfig::FFMPEG)
