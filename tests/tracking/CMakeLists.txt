add_library(driftless_test_stage stage.cc)
target_link_libraries(driftless_test_stage PUBLIC driftless_sample_clips driftless_tracking PRIVATE opencv::core opencv::imgproc)

driftless_add_tests(tracking_tests
  SOURCES
    actor_segmenter_test.cc
    allocation_test.cc
    backend_choice_test.cc
    body_test.cc
    camera_follower_test.cc
    changing_stage_test.cc
    equations_test.cc
    frame_tracker_test.cc
    inference_test.cc
    live_feed_test.cc
    outline_fitter_test.cc
    parallel_network_test.cc
    path_take.cc
    path_test.cc
    people_finder_test.cc
    screening_test.cc
    search_test.cc
    segmentation_test.cc
    sqm_test.cc
    suit_outage_test.cc
    take_solver_test.cc
  LINK Ceres::ceres driftless_chamfer_checks driftless_server_live driftless_test_stage
    hwy::hwy opencv::core opencv::imgproc)
