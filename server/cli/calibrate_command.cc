#include "server/cli/calibrate_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "calibration/board/aruco.h"
#include "calibration/camera_file.h"
#include "drivers/cameras/image_writer.h"
#include "motion/error.h"
#include "server/calibrate/pictures.h"
#include "server/calibrate/results.h"
#include "server/calibrate/sources.h"
#include "server/cli/calibrate_report.h"
#include "server/cli/distinct_files.h"
#include "server/cli/lens_prompts.h"
#include "server/cli/progress_bar.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

constexpr int kLensFrames = 300;
constexpr int kStageFrames = 40;

Board BoardOf(const CalibrateFlags& flags) {
  Board board = flags.board;
  board.square_m = flags.square_m.value_or(board.square_m);
  board.marker_m = flags.marker_m.value_or(Board::kUsualMarkerShare * board.square_m);
  board.dictionary = MarkerDictionary(board.dictionary).name();
  CheckBoard(board);
  return board;
}

Sources SourcesOf(const CalibrateFlags& flags, double usual_watch_s) {
  Sources sources = ListSources(flags.sources);
  if (!sources.camera && (flags.camera_size || flags.watch_s)) {
    throw UsageError("--size and --seconds are for a live camera; leave them out for files.");
  }
  sources.camera_size = flags.camera_size;
  sources.longest_watch = FromSeconds(flags.watch_s.value_or(usual_watch_s));
  return sources;
}

void SearchFilesWithProgress(const Sources& sources, int frame_budget, Sightings& sightings) {
  ProgressBar bar;
  SearchFiles(sources, frame_budget, [&](std::string_view task, double done) { bar.Show(task, done); }, sightings);
}

// A calibration and its picture. They are opened before the long work, and appear only if it succeeds.
class Outputs {
 public:
  Outputs(const CalibrateFlags& flags, std::vector<fs::path> inputs, std::string_view picture_suffix) {
    if (IsPictureName(flags.out)) {
      throw UsageError(
          fmt::format("--out {} names a picture, which would be lost; end it in .yml.", flags.out.string()));
    }
    std::optional<fs::path> picture = flags.picture;
    std::error_code error;
    if (!picture && !fs::is_other(flags.out, error) && !flags.out.string().starts_with("/dev/")) {
      picture = fs::path(flags.out).replace_extension().concat(picture_suffix);
    }
    if (picture) CheckImageName(*picture);
    RefuseOverwriting(std::move(inputs), picture ? std::vector{flags.out, *picture} : std::vector{flags.out});
    calibration_.emplace(flags.out);
    if (picture) picture_.emplace(*picture);
  }

  void Commit(const std::string& text, const Frame& picture) {
    calibration_->Write([&](std::ostream& stream) { stream << text; });
    if (picture_) {
      WriteImage(picture.view(), *picture_);
      picture_->Commit();
    }
    calibration_->Commit();
  }

  void PrintPicture(std::string_view remark, std::ostream& out) const {
    if (picture_) out << fmt::format("Wrote {}: {}\n", picture_->path().string(), remark);
  }

 private:
  std::optional<OutputFile> calibration_;
  std::optional<OutputFile> picture_;
};

}  // namespace

void RunCalibrateBoard(const CalibrateFlags& flags, std::ostream& out) {
  const Board board = BoardOf(flags);
  const bool is_png = LowerCaseExtension(flags.out) == ".png";
  if (!is_png && LowerCaseExtension(flags.out) != ".pdf") {
    throw UsageError(fmt::format("--out {} is of no known kind; end it in .pdf or .png.", flags.out.string()));
  }
  if (is_png && flags.paper) throw UsageError("A PNG is one picture; leave --paper out, or write a .pdf.");
  OutputFile file(flags.out);
  std::string printing;
  file.Write([&](std::ostream& bytes) {
    if (is_png) {
      printing = fmt::format("at {:.6g} pixels per inch", WriteBoardPng(board, bytes));
      return;
    }
    const Tiling tiling = WriteBoardPdf(board, flags.paper.value_or(Paper::kA4), bytes);
    const int sheets = tiling.columns * tiling.rows;
    printing = sheets == 1
                   ? "one sheet, at 100 %"
                   : fmt::format("{} sheets ({} by {}) and a map, at 100 %", sheets, tiling.columns, tiling.rows);
  });
  file.Commit();
  out << fmt::format("Wrote {}\n", flags.out.string());
  PrintBoard(board, printing, out);
}

void RunCalibrateLens(const CalibrateFlags& flags, std::ostream& out) {
  Sightings sightings(BoardOf(flags), false);
  const Sources sources = SourcesOf(flags, kLensWatchS);
  Outputs outputs(flags, sources.files, kCoverageSuffix);
  sources.camera ? CoachLens(sources, sightings) : SearchFilesWithProgress(sources, kLensFrames, sightings);
  sightings.RequireBoard();
  const LensCalibration result = CalibrateLens(sightings.board(), sightings.views(), sightings.size());

  Frame picture = sightings.TypicalPicture();
  DrawCoverage(result, picture);
  outputs.Commit(LensFileText(result), picture);
  out << fmt::format("Wrote {}\n", flags.out.string());
  PrintLens(result, sightings, out);
  outputs.PrintPicture("red is what the board never covered", out);
}

void RunCalibrateStage(const CalibrateFlags& flags, std::ostream& out) {
  Sightings sightings(BoardOf(flags), true);
  const Sources sources = SourcesOf(flags, kStageWatchS);
  // --out may be the lens file: a camera that has moved is placed again, and keeps its lens.
  Outputs outputs(flags, sources.files, kFloorSuffix);
  const LensModel lens = ReadLens(flags.lens);
  if (sources.camera) {
    WatchCamera(sources, [&](bool) { return std::ssize(sightings.views()) < kStageFrames; }, sightings);
  } else {
    SearchFilesWithProgress(sources, kStageFrames, sightings);
  }
  CheckAspect(lens, flags.lens, sightings);
  sightings.RequireBoard();
  const BoardPlacement placement{flags.wall_height_m.has_value(), flags.wall_height_m.value_or(flags.board_height_m)};
  const StageCalibration result = CalibrateStage(sightings.board(), sightings.views(), sightings.size(), lens,
                                                 {placement, flags.camera_height_m, flags.square_m.has_value()});

  Frame picture = sightings.TypicalPicture();
  DrawStage(result, picture);
  outputs.Commit(CameraFileText(result), picture);
  out << fmt::format("Wrote {}\n", flags.out.string());
  PrintStage(result, sightings, out);
  outputs.PrintPicture("check that the grid lies on the floor, and measure the camera's height", out);
}

}  // namespace driftless
