#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "server/console/takes/take_files.h"
#include "server/live/log.h"

namespace driftless::console {

// Solves takes one after another, each in a process of its own, so that no take can end the server. For any thread.
class JobQueue {
 public:
  JobQueue(std::filesystem::path program, LogSink log);

  // A take that is waiting or running is left so.
  void Add(const TakeEntry& take);
  void Cancel(const TakeEntry& take);
  // The API's `job`.
  Json JobOf(const TakeEntry& take) const;

 private:
  struct Job {
    TakeEntry take;
    Json described;
    std::stop_source cancellation;
  };

  void Run(const std::stop_token& stop);
  // Gives the sentence that says why it failed, or none.
  std::string Solve(Job& job);

  const std::filesystem::path program_;
  const LogSink log_;
  mutable std::mutex mutex_;
  std::condition_variable_any added_;
  std::map<std::filesystem::path, std::shared_ptr<Job>> jobs_;  // Each take's last.
  std::deque<std::shared_ptr<Job>> waiting_;
  std::jthread thread_;
};

}  // namespace driftless::console
