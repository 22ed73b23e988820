#pragma once

#include "server/console/json/json.h"

namespace driftless::console {

// The folder results/ID beside a take, in which the console keeps what solving it gave.
class Results {
 public:
  explicit Results(const std::filesystem::path& take);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path report() const { return folder_ / "report.html"; }
  std::filesystem::path playback() const { return folder_ / ".playback"; }
  // {"bytes", "started"} of the take, and the API's "findings", "has_report" and "files". It is written last.
  std::filesystem::path index() const { return folder_ / ".results.json"; }

  // Makes the folder. Throws InputError, also if a link would lead out of the takes' folder.
  void Prepare() const;
  // Nullopt unless there is an index that is of this very take, whose facts these are. It lists only the files that are
  // still there, with their sizes.
  std::optional<Json> ReadIndex(const Json& facts) const;

 private:
  bool HasLink() const;

  std::filesystem::path folder_;
};

}  // namespace driftless::console
