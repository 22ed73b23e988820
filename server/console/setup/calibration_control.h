#pragma once

#include "server/console/setup/calibration_run.h"
#include "server/console/setup/config_store.h"

namespace driftless::console {

// The camera's calibration: what is stored, and one run at a time. For any thread.
class CalibrationControl {
 public:
  CalibrationControl(Supervisor& supervisor, ConfigStore& store) : supervisor_(supervisor), store_(store) {}

  bool has_lens() const;
  // The answer of /api/calibration.
  Json Describe() const;

  // They throw InputError or NotNow.
  void StartLens(const http::Request& request);
  void StartStage(const http::Request& request);
  void Finish();
  void Cancel();

 private:
  std::filesystem::path CalibrationFile() const;
  std::optional<Board> LastBoard() const;
  void Start(const Json& body, CalibrationTask task);

  Supervisor& supervisor_;
  ConfigStore& store_;
  mutable std::mutex mutex_;
  std::optional<Board> board_;  // The last that was given.
  std::optional<CalibrationRun> run_;
};

}  // namespace driftless::console
