#pragma once

#include "server/http/route.h"
#include "server/live/supervisor.h"

namespace driftless::console {

struct TakeRoutesOptions {
  std::filesystem::path program;  // The driftless program, which solves takes in a process of its own.
  // For the folder, which need not exist yet, and the take that is being recorded. It is called from any thread.
  std::function<std::shared_ptr<const Snapshot>()> snapshot;
  LogSink log;
};

// The routes under "Takes" in docs/api.md.
class TakeRoutes {
 public:
  explicit TakeRoutes(TakeRoutesOptions options);
  // Cancels the jobs.
  ~TakeRoutes();

  // They must not be called once this is gone.
  http::Routes routes();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless::console
