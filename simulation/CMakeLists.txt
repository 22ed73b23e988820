driftless_add_folder(simulation USES calibration/board drivers/cameras formats/bvh
  PRIVATE nlohmann_json::nlohmann_json opencv::core opencv::imgproc)
driftless_add_folder(simulation/replay USES drivers/net formats/import formats/takes)
