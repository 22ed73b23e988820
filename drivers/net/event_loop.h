#pragma once

#include <functional>
#include <memory>

#include "base/time.h"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace driftless {

// Runs sockets, timers and signals on the one thread that calls Run(). It keeps Asio out of other folders, and must
// outlive whatever uses it.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  // Until Stop(), even with nothing to wait for. A Stop() that came first counts too. It may be called again.
  void Run();
  // These two may be called from any thread.
  void Stop();
  void Post(std::function<void()> task);

  void At(ServerTime time, std::function<void()> task);
  void Every(Duration interval, std::function<void()> task);
  // Each time the process gets this signal.
  void OnSignal(int signal, std::function<void()> task);
  void StopOnSignals();  // SIGINT and SIGTERM.

  boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless
