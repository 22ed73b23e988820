#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace driftless {
namespace {

thread_local int share_of_cores = 0;  // None while the thread has all.

// The helpers of one thread. A pool for the whole process would lend a live tracker threads that can hold up its poses.
class Crew {
 public:
  bool is_busy() const { return work_ != nullptr; }

  void Run(std::size_t count, const std::function<void(std::size_t)>& work, int threads) {
    while (std::ssize(helpers_) + 1 < threads)
      helpers_.emplace_back([this](const std::stop_token& stop) { Help(stop); });
    std::unique_lock lock(mutex_);
    work_ = &work;
    next_ = 0;
    count_ = count;
    places_ = threads - 1;
    share_ = std::max(UsableCores() / threads, 1);
    for (int place = 0; place < places_; ++place) has_work_.notify_one();
    Work(lock);
    is_done_.wait(lock, [&] { return running_ == 0; });
    work_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void Help(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [&] { return places_ > 0 && next_ < count_; })) {
      --places_;
      Work(lock);
      is_done_.notify_one();
    }
  }

  void Work(std::unique_lock<std::mutex>& lock) {
    const int outer_share = std::exchange(share_of_cores, share_);
    for (++running_; next_ < count_;) {
      const std::size_t index = next_++;
      lock.unlock();
      try {
        (*work_)(index);
        lock.lock();
      } catch (...) {
        lock.lock();
        if (!failure_) failure_ = std::current_exception();
        next_ = count_;
      }
    }
    --running_;
    share_of_cores = outer_share;
  }

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable is_done_;
  const std::function<void(std::size_t)>* work_ = nullptr;
  std::size_t next_ = 0, count_ = 0;
  int places_ = 0, running_ = 0, share_ = 1;
  std::exception_ptr failure_;
  std::vector<std::jthread> helpers_;  // Last, so that they end first.
};

}  // namespace

int UsableCores() {
  static const int all = [] {
    cpu_set_t cores;  // Unlike the machine's count, this heeds taskset and a scheduler's share.
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  }();
  return share_of_cores > 0 ? share_of_cores : all;
}

void SpareOneCore() { share_of_cores = std::max(UsableCores() - 1, 1); }

void ForEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work, int threads) {
  if (count <= 1 || threads <= 1) {
    for (std::size_t index = 0; index < count; ++index) work(index);
    return;
  }
  thread_local std::deque<Crew> crews;  // One for each depth of nesting.
  const auto idle = std::ranges::find_if_not(crews, &Crew::is_busy);
  (idle != crews.end() ? *idle : crews.emplace_back())
      .Run(count, work, static_cast<int>(std::min<std::size_t>(count, threads)));
}

}  // namespace driftless
