add_subdirectory(suits)
add_subdirectory(net)

add_library(driftless_drivers
  cameras/camera_connection.cc
  cameras/camera_feed.cc
  cameras/control_locker.cc
  cameras/decoder.cc
  cameras/device_input.cc
  cameras/ffmpeg.cc
  cameras/file_source.cc
  cameras/frame_clock.cc
  cameras/frame_compressor.cc
  cameras/frame_converter.cc
  cameras/frame_queue.cc
  cameras/image_writer.cc
  cameras/input.cc
  cameras/live_camera.cc
  cameras/packet_collector.cc
  cameras/packet_source.cc
  cameras/parameter_sets.cc
  cameras/read_ahead.cc
  cameras/stream_clock.cc
  cameras/stream_input.cc
  cameras/v4l2_device.cc
  cameras/video_reader.cc
  cameras/video_writer.cc)
target_link_libraries(driftless_drivers
  PUBLIC driftless_motion
  PRIVATE fmt::fmt PkgConfig::AVDEVICE PkgConfig::FFMPEG Threads::Threads)
# In a unity build, GCC takes each source for a header.
target_compile_options(driftless_drivers PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
