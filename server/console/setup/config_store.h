#pragma once

#include "server/console/json/json.h"
#include "server/live/supervisor.h"

namespace driftless::console {

// Replaces the file whole, or not at all.
void SaveText(const std::string& text, const std::filesystem::path& path);

// The configuration's file and the server that runs on it, changed together or not at all. For any thread.
class ConfigStore {
 public:
  // `file` need not exist yet.
  ConfigStore(std::filesystem::path file, Supervisor& supervisor) : file_(std::move(file)), supervisor_(supervisor) {}

  std::filesystem::path folder() const { return file_.parent_path(); }

  // These give the answer of /api/config, and throw InputError, Refusal or NotNow.
  Json Show() const;
  Json Patch(Json patch);
  // `change` gets the whole document. What the API may not change is refused.
  Json Change(const std::function<void(Json& document)>& change);

  // Replaces the calibrations of the cameras with these indices, and keeps those before beside them.
  void UseCalibrations(const std::map<int, std::string>& texts);

 private:
  std::string ReadText() const;
  Json Shown(Json document) const;

  const std::filesystem::path file_;
  Supervisor& supervisor_;
  std::mutex mutex_;
};

}  // namespace driftless::console
