#include "server/console/setup/calibration_control.h"

#include <fmt/core.h>

#include <fstream>

#include "base/error.h"
#include "calibration/camera_file.h"
#include "processing/calibrate/pictures.h"
#include "processing/calibrate/results.h"
#include "server/console/setup/board_json.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

fs::path BoardFileBeside(fs::path calibration) { return calibration.replace_extension(".board.json"); }

// A measured board must not turn back into the default, which would change the scale unnoticed.
std::optional<Board> SavedBoard(const fs::path& calibration) try {
  return ParseBoard(Json::parse(std::ifstream(BoardFileBeside(calibration)), nullptr, false));
} catch (const InputError&) {
  return std::nullopt;
}

// One that was found from an actor is too rough to place a board by.
bool HasRoughLens(const fs::path& calibration) try {
  return !ReadCalibration(calibration).camera.HasMeasuredLens();
} catch (const InputError&) {
  return false;  // Calibrating the stage tells what is wrong with it.
}

Json LensJson(const std::optional<fs::path>& file) try {
  if (!file) return nullptr;
  const Camera camera = ReadLens(*file).camera;
  return {{"size", {camera.size.width, camera.size.height}},
          {"horizontal_fov_deg", Rounded(FieldOfViewDeg(camera), 1)}};
} catch (const InputError&) {
  return nullptr;  // Calibrating the stage tells what is wrong with it.
}

CameraStatus StatusOf(const Snapshot& snapshot, int camera) {
  return camera < std::ssize(snapshot.status.vision.cameras) ? snapshot.status.vision.cameras[camera] : CameraStatus();
}

Json StageJson(const CameraStatus& status) {
  constexpr double kPieceM = 0.25;
  if (!status.stage.camera) return nullptr;
  const Camera& calibrated = *status.stage.camera;
  const Camera camera = calibrated.ScaledTo(status.size.value_or(calibrated.size)).value_or(calibrated);
  const StageLines lines(camera, kPieceM);
  const auto from_origin = [&](const Eigen::Vector3d& to) {
    return SegmentsJson(lines.Between(Eigen::Vector3d::Zero(), to));
  };
  return {{"camera_height", Rounded(camera.PositionOnStage().y(), 3)},
          {"camera_distance", Rounded(camera.PositionOnStage().norm(), 3)},
          {"grid", SegmentsJson(lines.FloorGrid(false))},
          {"x_axis", from_origin(Eigen::Vector3d::UnitX())},
          {"z_axis", from_origin(Eigen::Vector3d::UnitZ())},
          {"upright", from_origin({0, StageLines::kPoleM, 0})}};
}

std::optional<double> MetresAt(const Json& body, const std::string& key, double least, double most) {
  const std::optional<double> metres = NumberAt(body, key);
  if (metres && (*metres < least || *metres > most))
    throw UsageError(fmt::format("The {} is {:g}; give metres, from {:g} to {:g}.", key, *metres, least, most));
  return metres;
}

}  // namespace

// A calibration holds its lens too, and may have been made later, on the command line.
std::optional<fs::path> NewestLensFile(const CameraConfig& camera) {
  if (camera.calibration.empty()) return std::nullopt;
  std::error_code no_lens, no_calibration;
  const fs::file_time_type lens_time = fs::last_write_time(camera.LensFile(), no_lens);
  const fs::file_time_type calibration_time =
      fs::last_write_time(CalibrationFileOf(camera.calibration), no_calibration);
  if (!no_calibration && lens_time < calibration_time && !HasRoughLens(camera.calibration)) return camera.calibration;
  return no_lens ? std::nullopt : std::optional(camera.LensFile());
}

CameraConfig CalibrationControl::ConfigOf(int camera) const {
  const std::shared_ptr<const ServerConfig> config = supervisor_.snapshot()->config;
  return camera < std::ssize(config->cameras) ? config->cameras[camera] : CameraConfig();
}

std::optional<Board> CalibrationControl::LastBoard() const {
  return board_ ? board_ : SavedBoard(ConfigOf(0).calibration);
}

Json CalibrationControl::Describe(int camera) const {
  const std::scoped_lock lock(mutex_);
  // The run first: once it is done, the rest shows its result.
  Json answer = {{"board", BoardJson(LastBoard().value_or(Board()))}, {"run", run_ ? run_->Describe() : Json()}};
  answer["lens"] = LensJson(NewestLensFile(ConfigOf(camera)));
  answer["stage"] = StageJson(StatusOf(*supervisor_.snapshot(), camera));
  return answer;
}

void CalibrationControl::Start(const Json& body, CalibrationTask task) {
  const std::optional<Board> given = body.contains("board") ? std::optional(ParseBoard(body["board"])) : std::nullopt;
  const std::shared_ptr<const Snapshot> snapshot = supervisor_.snapshot();
  if (!StatusOf(*snapshot, task.camera).feed.is_connected)
    throw NotNow("No camera is running; choose one, and connect it.");
  if (snapshot->status.recording.state != RecordingStatus::State::kIdle)
    throw NotNow("The camera cannot be calibrated during a take; stop it first.");
  const std::scoped_lock lock(mutex_);
  if (run_ && run_->is_running()) throw NotNow("A calibration is running; finish or cancel it first.");
  board_ = given ? given : LastBoard();
  if (given && task.lens) SaveText(Dump(BoardJson(*given)), BoardFileBeside(ConfigOf(0).calibration));
  task.board = board_.value_or(Board());
  task.stage.is_square_size_given = board_.has_value();
  run_.emplace(std::move(task), supervisor_.monitor());
}

void CalibrationControl::StartLens(int camera, const http::Request& request) {
  const auto save = [this, camera, config = ConfigOf(camera)](const std::string& text) -> std::vector<std::string> {
    SaveText(text, config.LensFile());
    const Snapshot now = *supervisor_.snapshot();
    if (StatusOf(now, camera).stage.camera) return {"the new lens is used once the stage has been found again"};
    if (now.status.recording.state == RecordingStatus::State::kIdle) supervisor_.FindCamera(camera);
    return {};
  };
  Start(ParseBody(request, {"board"}), {.save = save, .camera = camera});
}

void CalibrationControl::StartStage(int camera, const http::Request& request) {
  const Json body = ParseBody(request, {"board", "board_height", "camera_height"});
  const StageOptions options{{false, MetresAt(body, "board_height", -10, 10).value_or(0)},
                             MetresAt(body, "camera_height", 0.01, 30)};
  const std::optional<fs::path> lens = NewestLensFile(ConfigOf(camera));
  if (!lens) throw NotNow("The lens is not calibrated; do that first.");
  const auto save = [&store = store_, camera](const std::string& text) {
    store.UseCalibrations({{camera, text}});
    return std::vector<std::string>();
  };
  Start(body, {.lens = ReadLens(*lens), .stage = options, .save = save, .camera = camera});
}

void CalibrationControl::Keep(int camera) {
  const std::shared_ptr<const Snapshot> snapshot = supervisor_.snapshot();
  const StageStatus stage = StatusOf(*snapshot, camera).stage;
  if (!stage.search || !stage.camera || stage.has_moved)
    throw NotNow("The camera has not found itself; have an actor walk about in view for ten seconds.");
  // All stand on the first one's stage, which a new start would lose.
  std::map<int, std::string> texts;
  for (int index = 0; index < std::ssize(snapshot->status.vision.cameras); ++index) {
    const StageStatus& its = snapshot->status.vision.cameras[index].stage;
    if (its.search && its.camera && !its.has_moved) texts[index] = CalibrationText({*its.camera});
  }
  store_.UseCalibrations(texts);
}

void CalibrationControl::Finish() {
  const std::scoped_lock lock(mutex_);
  if (!run_ || !run_->Finish()) throw NotNow("The lens is not being calibrated; start that first.");
}

void CalibrationControl::Cancel() {
  const std::scoped_lock lock(mutex_);
  if (run_) run_->Cancel();
}

}  // namespace driftless::console
