#pragma once

#include <spdlog/async.h>
#include <spdlog/sinks/ringbuffer_sink.h>

#include "server/console/json/json.h"
#include "server/live/log.h"

namespace driftless::console {

// Writes to standard error on a thread of its own, and drops old lines rather than wait for a terminal that has been
// paused. For any thread.
class ServerLog {
 public:
  // The least level for standard error, as spdlog spells it.
  explicit ServerLog(const std::string& level);

  void Write(LogLevel level, const std::string& sentence) const;
  // The answer of /api/log.
  Json LastLines() const;

 private:
  static constexpr std::size_t kQueuedLines = 1024, kKeptLines = 200;

  std::shared_ptr<spdlog::details::thread_pool> writer_ =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> kept_ =
      std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(kKeptLines);
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace driftless::console
