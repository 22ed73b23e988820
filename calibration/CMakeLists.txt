# All that tracking needs of this folder.
add_library(driftless_camera_model camera.cc camera_file.cc lens_model.cc storage_file.cc)
target_link_libraries(driftless_camera_model
  PUBLIC driftless_motion
  PRIVATE fmt::fmt opencv::calib3d opencv::core)

add_library(driftless_calibration
  board/aruco.cc
  board/board.cc
  detection/board_finder.cc
  detection/board_view.cc
  detection/corner_grid.cc
  detection/look.cc
  detection/marker_lattice.cc
  detection/saddle.cc
  fit/board_fit.cc
  fit/outliers.cc
  fit/projection.cc
  fit/shown_focal.cc
  lens/coverage.cc
  lens/lens_calibration.cc
  lens/lens_fit.cc
  lens/view_choice.cc
  stage/floor_error.cc
  stage/resting_view.cc
  stage/stage_calibration.cc
  stage/stage_pose.cc)
target_link_libraries(driftless_calibration
  PUBLIC driftless_camera_model
  PRIVATE fmt::fmt opencv::aruco opencv::calib3d opencv::core opencv::imgproc)
add_subdirectory(print)
