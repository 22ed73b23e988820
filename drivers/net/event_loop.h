#pragma once

#include <functional>
#include <memory>
#include <utility>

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

// A handler that does nothing once `owner` is gone, and keeps it alive while it runs. The loop calls handlers even
// after their socket has been closed.
template <typename Owner, typename Handler>
auto WhileAlive(Owner& owner, Handler handler) {
  return [weak = owner.weak_from_this(), handler = std::move(handler)](auto&&... arguments) {
    if (const auto alive = weak.lock()) handler(std::forward<decltype(arguments)>(arguments)...);
  };
}

}  // namespace driftless
