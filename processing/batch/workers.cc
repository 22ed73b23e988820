#include "processing/batch/workers.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>

#include "base/parallel.h"

namespace driftless {
namespace {

constexpr long kBytesPerWorker = 1L << 30;  // Twice what a take of ten minutes needs.

long UsualWorkerCount() {
  long bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  if (long limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return std::clamp<long>(bytes / kBytesPerWorker, 1, UsableCores());
}

}  // namespace

Workers::Workers(std::optional<int> count) : count_(count ? *count : UsualWorkerCount()) {}

void Workers::ForEach(std::string_view task, std::size_t count, const std::function<void(std::size_t)>& work) {
  std::mutex bar_mutex;
  double done = 0;
  bar_.Show(task, 0);
  const auto work_and_show = [&](std::size_t index) {
    work(index);
    const std::scoped_lock lock(bar_mutex);
    bar_.Show(task, ++done / static_cast<double>(count));
  };
  ForEachInParallel(count, work_and_show, static_cast<int>(count_));
}

void Workers::SolveAll(std::string_view task, std::span<Job> jobs, ResultStore& store) {
  ForEach(task, jobs.size(), [&](std::size_t index) {
    jobs[index].Attempt([&] { Solve(jobs[index], store, [](std::string_view /*task*/, double /*done*/) {}); });
  });
}

}  // namespace driftless
