driftless_add_tests(drivers_tests
  SOURCES
    cameras/frame_clock_test.cc
    cameras/frame_converter_test.cc
    cameras/image_writer_test.cc
    cameras/video_fixture.cc
    cameras/video_reader_test.cc
    cameras/video_writer_test.cc
  LINK driftless_drivers fmt::fmt PkgConfig::FFMPEG)
