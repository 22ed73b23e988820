add_library(driftless_calibration
  board/aruco.cc
  board/board.cc
  camera.cc
  camera_file.cc
  storage_file.cc)
target_link_libraries(driftless_calibration
  PUBLIC driftless_motion
  PRIVATE fmt::fmt opencv::aruco opencv::calib3d opencv::core opencv::imgproc)
add_subdirectory(print)
