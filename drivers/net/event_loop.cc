#include "drivers/net/event_loop.h"

// clang-format off
#include <utility>  // Asio 1.74 forgets it.
// clang-format on

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <list>

namespace driftless {

struct EventLoop::State {
  struct Routine {
    boost::asio::steady_timer timer;
    Duration interval;
    std::function<void()> task;
  };
  struct Trap {
    Trap(boost::asio::io_context& context, int signal, std::function<void()> handler)
        : signals(context, signal), task(std::move(handler)) {}

    boost::asio::signal_set signals;
    std::function<void()> task;
  };

  // Keeps to the beat, and skips the turns that it has missed.
  static void Repeat(Routine& routine, ServerTime last) {
    routine.timer.expires_at(last + ((ServerClock::now() - last) / routine.interval + 1) * routine.interval);
    routine.timer.async_wait([&routine](const boost::system::error_code& error) {
      if (error) return;
      Repeat(routine, routine.timer.expiry());
      routine.task();
    });
  }

  static void Await(Trap& trap) {
    trap.signals.async_wait([&trap](const boost::system::error_code& error, int /*signal*/) {
      if (error) return;
      Await(trap);
      trap.task();
    });
  }

  boost::asio::io_context context{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work{context.get_executor()};
  std::list<Routine> routines;
  std::list<Trap> traps;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::Run() {
  state_->context.run();
  state_->context.restart();
}

void EventLoop::Stop() { state_->context.stop(); }

void EventLoop::Post(std::function<void()> task) { boost::asio::post(state_->context, std::move(task)); }

void EventLoop::At(ServerTime time, std::function<void()> task) {
  const auto timer = std::make_shared<boost::asio::steady_timer>(state_->context, time);
  timer->async_wait([timer, task = std::move(task)](const boost::system::error_code& /*error*/) { task(); });
}

void EventLoop::Every(Duration interval, std::function<void()> task) {
  state_->routines.push_back({boost::asio::steady_timer(state_->context), interval, std::move(task)});
  State::Repeat(state_->routines.back(), ServerClock::now());
}

void EventLoop::OnSignal(int signal, std::function<void()> task) {
  State::Await(state_->traps.emplace_back(state_->context, signal, std::move(task)));
}

void EventLoop::StopOnSignals() {
  for (const int signal : {SIGINT, SIGTERM}) OnSignal(signal, [this] { Stop(); });
}

boost::asio::io_context& EventLoop::context() { return state_->context; }

}  // namespace driftless
