#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "base/frame_view.h"
#include "calibration/print/print.h"
#include "processing/calibrate/sources.h"

namespace driftless {

// Of `calibrate board`, `lens` and `stage`.
struct CalibrateOptions {
  Board board;
  std::optional<double> square_m;
  std::optional<double> marker_m;  // By default the usual share of a square.
  std::filesystem::path out;
  std::optional<Paper> paper;

  std::vector<std::string> sources;
  std::optional<std::filesystem::path> picture;
  std::optional<ImageSize> camera_size;
  LiveCameraOptions served_mode;  // As the server's configuration has it.
  std::optional<double> watch_s;

  std::filesystem::path lens;
  double board_height_m = 0;
  std::optional<double> wall_height_m;
  std::optional<double> camera_height_m;
};

// Each prints its report to `out`, or throws InputError and writes nothing.
void RunCalibrateBoard(const CalibrateOptions& options, std::ostream& out);
void RunCalibrateLens(const CalibrateOptions& options, std::ostream& out);
void RunCalibrateStage(const CalibrateOptions& options, std::ostream& out);

}  // namespace driftless
