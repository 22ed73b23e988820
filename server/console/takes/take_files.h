#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/console/json/json.h"

namespace driftless::console {

struct TakeEntry {
  std::string id;
  std::filesystem::path path;
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type modified;

  bool operator==(const TakeEntry&) const = default;
};

// The takes that are plain files in `folder`, last modified first. Users' ids are only ever compared with these, so no
// request can name another path.
std::vector<TakeEntry> ListTakeFiles(const std::filesystem::path& folder);

// What the file alone tells, with the keys of a take in docs/api.md from `id` to `error`.
Json UnreadFacts(const TakeEntry& take);

// Reads each take once, on a thread that yields to all others, since all of a file must be read. For any thread.
class TakeFactsCache {
 public:
  TakeFactsCache();

  // For each take its facts, which are the unread ones if it is not read within `patience`.
  std::vector<Json> FactsOf(const std::vector<TakeEntry>& takes, Duration patience);
  void ForgetAllBut(const std::vector<TakeEntry>& takes);

 private:
  struct Known {
    TakeEntry take;
    std::optional<Json> facts;
  };

  void Run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::filesystem::path, Known> known_;
  std::jthread thread_;
};

}  // namespace driftless::console
