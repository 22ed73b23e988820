#include "processing/calibrate/calibrate_report.h"

#include <fmt/format.h>

#include <cmath>

#include "base/finding.h"
#include "processing/calibrate/results.h"

namespace driftless {
namespace {

void PrintAppearance(const Appearance& appearance, std::ostream& out) {
  if (appearance.inverted) PrintLine("Print", "inverted, white on black", out);
  if (appearance.starts_with_marker) PrintLine("Print", "in the layout of OpenCV before 4.6", out);
  if (appearance.mirrored)
    PrintLine("Mirrored", "the camera flips its picture; this is recorded, and will be undone", out);
}

void PrintAll(std::string_view label, const std::vector<std::string>& clauses, std::ostream& out) {
  for (const std::string& clause : clauses) PrintLine(label, clause, out);
}

void PrintBands(const std::vector<FloorBand>& bands, std::ostream& out) {
  if (bands.empty()) return;
  const auto row = [&](std::string_view label, std::string_view title, const auto& cell) {
    std::string text = fmt::format("{:<34}", title);
    for (const FloorBand& band : bands) text += fmt::format("{:>6}", cell(band));
    PrintLine(label, text, out);
  };
  const auto centimetres = [](double FloorBand::* metres) {
    return
        [=](const FloorBand& band) { return fmt::format("{:.{}f}", 100 * band.*metres, band.*metres < 0.1 ? 1 : 0); };
  };
  row("Error, cm", "on the floor, from the camera",
      [](const FloorBand& band) { return fmt::format("{} m", band.distance_m); });
  row("", "to expect in the picture's middle", centimetres(&FloorBand::middle_m));
  row("", "to expect where it is worst", centimetres(&FloorBand::worst_m));
  row("", "for each pixel at the feet", centimetres(&FloorBand::per_pixel_m));
}

}  // namespace

void PrintBoard(const Board& board, std::string_view printing, std::ostream& out) {
  PrintLine("Board", fmt::format("{:g} by {:g} m", board.width_m(), board.height_m()), out);
  PrintLine("Print", fmt::format("{}; check the ruler, and glue it to something flat and stiff", printing), out);
  PrintLine("Then", fmt::format("driftless calibrate lens VIDEO {} --out lens.yml", board.Flags()), out);
  PrintLine("", fmt::format("driftless calibrate stage VIDEO {} --lens lens.yml --out camera.yml", board.Flags()), out);
}

void PrintLens(const LensCalibration& result, const Sightings& sightings, std::ostream& out) {
  const Camera& camera = result.lens.camera;
  const double uncertainty = result.lens.FocalUncertainty();
  PrintLine("Views",
            fmt::format("{} used, of {} found in {} pictures of {}x{}", result.views.size(), sightings.views().size(),
                        sightings.picture_count(), camera.size.width, camera.size.height),
            out);
  if (result.dropped_corners > 0) {
    PrintLine("Outliers",
              fmt::format("{} corners dropped, with {} whole views", result.dropped_corners, result.dropped_views),
              out);
  }
  PrintAppearance(result.views.front().appearance, out);
  PrintLine("Focal length",
            fmt::format("{:.1f} ± {:.1f} px (one sigma, {:.2f} %); the picture is {:.0f} degrees wide", camera.fx,
                        uncertainty * camera.fx, 100 * uncertainty, FieldOfViewDeg(camera)),
            out);
  PrintLine("Distortion",
            camera.IsRational() ? "rational model" : fmt::format("polynomial model, k1 {:.3f}", camera.distortion[0]),
            out);
  PrintLine("RMS", fmt::format("{:.2f} px", result.rms_px), out);
  const std::vector<std::string_view> gaps = result.coverage.Gaps();
  PrintLine("Covered",
            fmt::format("{:.0f} % of the picture{}{}", 100 * result.coverage.Share(),
                        gaps.empty() ? "" : "; hardly or never: ", fmt::join(gaps, ", ")),
            out);
  PrintAll("Warning", result.warnings, out);
  PrintAll("Film next", result.advice, out);
  PrintLine("", result.advice.empty() ? "Nothing more needs filming." : "Then give the old and new pictures together.",
            out);
}

void PrintStage(const StageCalibration& result, const Sightings& sightings, std::ostream& out) {
  const Camera& camera = result.lens.camera;
  const Eigen::Vector3d position = camera.PositionOnStage();
  PrintLine("Board",
            fmt::format("{} of {} corners, at rest in {} of {} pictures; RMS {:.2f} px", result.view.corners.size(),
                        sightings.board().corner_count(), result.frames, sightings.picture_count(), result.rms_px),
            out);
  PrintAppearance(result.view.appearance, out);
  PrintLine("Height",
            fmt::format("{:.3f} ± {:.3f} m, looking {:.0f} degrees {}", position.y(), result.error.OfCameraHeight(),
                        std::abs(PitchDeg(camera)), PitchDeg(camera) < 0 ? "up" : "down"),
            out);
  PrintLine("Distance",
            fmt::format("{:.3f} m to the board's centre; the camera is at X {:.3f}, Z {:.3f}", result.distance_m,
                        position.x(), position.z()),
            out);
  PrintBands(result.bands, out);
  if (!result.lens.covariance) PrintLine("", "(the lens file states no uncertainty, so 0.5 % is assumed)", out);
  PrintAll("Warning", result.warnings, out);
}

}  // namespace driftless
