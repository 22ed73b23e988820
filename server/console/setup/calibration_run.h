#pragma once

#include <thread>

#include "calibration/stage/stage_calibration.h"
#include "processing/calibrate/sightings.h"
#include "server/console/json/json.h"
#include "server/live/monitor.h"

namespace driftless::console {

struct CalibrationTask {
  Board board;
  std::optional<LensModel> lens;  // If given, the stage is calibrated with it. Else the lens is.
  StageOptions stage;
  // Gets the file's text, and returns further warnings. What it throws fails the run.
  std::function<std::vector<std::string>(const std::string& text)> save;
  int camera = 0;
};

// Watches the board in the live pictures, and solves, on a thread of its own. For any thread.
class CalibrationRun {
 public:
  CalibrationRun(CalibrationTask task, Monitor& monitor);

  bool is_running() const;
  // Whether it was watching a lens.
  bool Finish();
  // Nothing is saved once this has returned.
  void Cancel();
  // The API's `run`.
  Json Describe() const;

 private:
  void Run(const std::stop_token& stop);
  // Calls `goes_on` after each picture, with whether the board is in it.
  void Watch(const std::stop_token& stop, const std::function<bool(bool sees_board)>& goes_on);
  void Show(const Picture& picture, bool sees_board);
  void CalibrateLens(const std::stop_token& stop);
  void CalibrateStage(const std::stop_token& stop);
  void Conclude(const std::string& text, double rms_px, std::vector<std::string> warnings);
  void Update(const Json& changes);

  const CalibrationTask task_;
  Monitor& monitor_;
  Sightings sightings_;
  std::string covered_;
  std::atomic<bool> must_finish_ = false;
  std::mutex saving_mutex_;
  mutable std::mutex mutex_;
  Json described_;
  std::jthread thread_;
};

}  // namespace driftless::console
