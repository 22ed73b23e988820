#include "server/console/setup/calibration_run.h"

#include <sstream>

#include "base/error.h"
#include "processing/calibrate/lens_coach.h"
#include "processing/calibrate/results.h"
#include "processing/calibrate/sources.h"
#include "server/console/setup/board_json.h"

namespace driftless::console {
namespace {

using namespace std::chrono_literals;

constexpr int kCoverageColumns = 32, kCoverageRows = 18;
constexpr Duration kPictureInterval = 100ms, kLongestPictureWait = 10s, kLongestLensWatch = 10min;
constexpr int kLeastStagePictures = 10;

Json CoverageJson(const std::string& cells) {
  const double share = static_cast<double>(std::ranges::count(cells, '1')) / cells.size();
  return {{"share", Rounded(share, 3)}, {"columns", kCoverageColumns}, {"rows", kCoverageRows}, {"cells", cells}};
}

bool IsRunning(const Json& run) { return run["state"] == "watching" || run["state"] == "solving"; }

}  // namespace

CalibrationRun::CalibrationRun(CalibrationTask task, Monitor& monitor)
    : task_(std::move(task)),
      monitor_(monitor),
      sightings_(task_.board, task_.lens.has_value()),
      covered_(kCoverageColumns * kCoverageRows, '0'),
      described_(
          {{"kind", task_.lens ? "stage" : "lens"},
           {"camera", task_.camera},
           {"state", "watching"},
           {"views", 0},
           {"corners", Json::array()},
           {"coverage", task_.lens ? Json() : CoverageJson(covered_)},
           {"focal_uncertainty", nullptr},
           {"hint", task_.lens ? "Leave the board at rest, with nobody before it." : "Show the board to the camera."},
           {"rms_px", nullptr},
           {"warnings", Json::array()},
           {"error", nullptr}}),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

bool CalibrationRun::is_running() const { return IsRunning(Describe()); }

bool CalibrationRun::Finish() {
  must_finish_ = true;
  return !task_.lens && is_running();
}

void CalibrationRun::Cancel() {
  const std::scoped_lock lock(saving_mutex_);
  Update({{"state", "cancelled"}});
  thread_.request_stop();
}

Json CalibrationRun::Describe() const {
  const std::scoped_lock lock(mutex_);
  return described_;
}

void CalibrationRun::Update(const Json& changes) {
  const std::scoped_lock lock(mutex_);
  if (!IsRunning(described_)) return;
  described_.update(changes);
  if (described_["state"] != "watching") described_.update({{"corners", Json::array()}, {"hint", nullptr}});
}

void CalibrationRun::Run(const std::stop_token& stop) {
  try {
    task_.lens ? CalibrateStage(stop) : CalibrateLens(stop);
  } catch (const std::exception& error) {
    Update({{"state", "failed"}, {"error", WithoutFlags(error.what())}});
  }
}

void CalibrationRun::Watch(const std::stop_token& stop, const std::function<bool(bool)>& goes_on) {
  for (ServerTime last_picture = ServerClock::now(); !stop.stop_requested() && (!must_finish_ || task_.lens);) {
    const std::shared_ptr<const Picture> picture = monitor_.NextPicture(task_.camera, 250ms);
    if (!picture && ServerClock::now() - last_picture > kLongestPictureWait)
      throw InputError("The camera has stopped giving pictures; check it, and start again.");
    if (!picture) continue;
    last_picture = ServerClock::now();
    const Frame filmed = picture->AsFilmed();
    if (filmed.view().size() != sightings_.size()) sightings_.BeginSource("the camera", filmed.view().size());
    const bool sees_board = sightings_.Add(filmed.view());
    Show(*picture, sees_board);
    if (!goes_on(sees_board)) break;
    std::this_thread::sleep_until(last_picture + kPictureInterval);
  }
  if (stop.stop_requested()) throw InputError("It was cancelled.");
  if (sightings_.picture_count() == 0) throw InputError("The camera has given no picture yet; start again.");
  Update({{"state", "solving"}});
  sightings_.RequireBoard();
}

void CalibrationRun::Show(const Picture& picture, bool sees_board) {
  Json changes = {{"views", sightings_.views().size()}, {"corners", Json::array()}};
  if (!sees_board) return Update(changes);
  BoardView view = sightings_.views().back();
  const ImageSize size = sightings_.size();
  for (Corner& corner : view.corners) {
    // The corners are the right way round, and the picture is so only once a calibration has said how.
    if (view.appearance.mirrored != picture.is_flipped) corner.pixel.x() = size.width - 1 - corner.pixel.x();
    for (const double coordinate : corner.pixel) changes["corners"].push_back(Rounded(coordinate, 1));
  }
  if (task_.lens) return Update(changes);
  const PictureCoverage coverage({view}, size);
  for (int cell = 0; cell < std::ssize(covered_); ++cell) {
    const int x = (2 * (cell % kCoverageColumns) + 1) * size.width / (2 * kCoverageColumns);
    const int y = (2 * (cell / kCoverageColumns) + 1) * size.height / (2 * kCoverageRows);
    if (coverage.Covers(x, y)) covered_[cell] = '1';
  }
  changes["coverage"] = CoverageJson(covered_);
  Update(changes);
}

void CalibrationRun::CalibrateLens(const std::stop_token& stop) {
  const ServerTime end = ServerClock::now() + kLongestLensWatch;
  LensCoach coach;
  Watch(stop, [&](bool sees_board) {
    const std::optional<LensHint> hint = coach.Consider(sightings_, sees_board);
    if (hint && hint->advice.empty()) return false;
    if (hint) Update({{"hint", AsSentence(hint->trial ? hint->advice : hint->Text())}});
    if (hint && hint->trial) Update({{"focal_uncertainty", hint->trial->lens.FocalUncertainty()}});
    return ServerClock::now() < end;
  });
  const LensCalibration result = driftless::CalibrateLens(sightings_.board(), sightings_.views(), sightings_.size());
  Update({{"focal_uncertainty", result.lens.FocalUncertainty()}});
  std::vector<std::string> warnings = result.warnings;
  for (const std::string& advice : result.advice)
    warnings.push_back("for a better lens, calibrate again, and " + advice);
  Conclude(LensFileText(result), result.rms_px, warnings);
}

void CalibrationRun::CalibrateStage(const std::stop_token& stop) {
  const ServerTime end = ServerClock::now() + std::chrono::seconds(kStageWatchS);
  Watch(stop, [&](bool) { return ServerClock::now() < end || sightings_.picture_count() < kLeastStagePictures; });
  CheckAspect(*task_.lens, "the lens", sightings_);
  const StageCalibration result =
      driftless::CalibrateStage(sightings_.board(), sightings_.views(), sightings_.size(), *task_.lens, task_.stage);
  Conclude(CameraFileText(result), result.rms_px, result.warnings);
}

void CalibrationRun::Conclude(const std::string& text, double rms_px, std::vector<std::string> warnings) {
  const std::scoped_lock lock(saving_mutex_);
  if (!is_running()) return;
  std::ranges::copy(task_.save(text), std::back_inserter(warnings));
  std::ranges::transform(warnings, warnings.begin(), WithoutFlags);
  Update({{"state", "done"}, {"rms_px", Rounded(rms_px, 3)}, {"warnings", warnings}});
}

}  // namespace driftless::console
