#pragma once

#include <deque>

#include "server/console/reading.h"

namespace driftless::console {

// Remembers the last seconds of a supervisor, so that its counts can be read as rates. For any thread.
class Gauge {
 public:
  explicit Gauge(const Supervisor& supervisor);

  const std::string& process() const { return process_; }
  // To be called a few times a second.
  void Sample();
  Reading Read() const;

 private:
  const Supervisor& supervisor_;
  const std::string process_;
  mutable std::mutex mutex_;
  std::deque<std::shared_ptr<const Snapshot>> history_;
};

}  // namespace driftless::console
