#pragma once

#include "server/http/route.h"
#include "server/live/log.h"

namespace driftless::console {

struct TakeDeskOptions {
  std::filesystem::path folder;   // It need not exist yet.
  std::filesystem::path program;  // The driftless program, which solves takes in a process of its own.
  // The take that is being recorded or closed, or an empty path. It is called from any thread.
  std::function<std::filesystem::path()> open_take;
  LogSink log;
};

// The routes under "Takes" in docs/api.md.
class TakeDesk {
 public:
  explicit TakeDesk(TakeDeskOptions options);
  // Cancels the jobs.
  ~TakeDesk();

  // They must not be called once this is gone.
  http::Routes routes();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless::console
