#include "processing/batch/workers.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

namespace driftless {
namespace {

constexpr long kBytesPerWorker = 1L << 30;  // Twice what a take of ten minutes needs.

long UsualWorkerCount() {
  cpu_set_t cores;  // Unlike the machine's count, this heeds taskset and a scheduler's share.
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  long bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  if (long limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return std::clamp<long>(bytes / kBytesPerWorker, 1, CPU_COUNT(&cores));
}

}  // namespace

Workers::Workers(std::optional<int> count) : count_(count ? *count : UsualWorkerCount()) {}

void Workers::ForEach(std::string_view task, std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex bar_mutex;
  double done = 0;
  bar_.Show(task, 0);
  std::vector<std::jthread> threads;
  while (threads.size() < std::min(count_, count)) {
    threads.emplace_back([&] {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
        const std::scoped_lock lock(bar_mutex);
        bar_.Show(task, ++done / static_cast<double>(count));
      }
    });
  }
}

void Workers::SolveAll(std::string_view task, std::span<Job> jobs, ResultStore& store) {
  ForEach(task, jobs.size(), [&](std::size_t index) {
    jobs[index].Attempt([&] { Solve(jobs[index], store, [](std::string_view /*task*/, double /*done*/) {}); });
  });
}

}  // namespace driftless
