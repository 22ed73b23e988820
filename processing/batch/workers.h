#pragma once

#include <functional>
#include <optional>
#include <span>

#include "base/progress.h"
#include "processing/results/job.h"

namespace driftless {

// Does many things at once, under one progress bar.
class Workers {
 public:
  // By default, one for each core that this process may use, as far as each has a gigabyte.
  explicit Workers(std::optional<int> count);

  // Calls `work` with each index below `count`, starting in order. It must not throw.
  void ForEach(std::string_view task, std::size_t count, const std::function<void(std::size_t)>& work);
  // Solves the jobs that are waiting. One that fails stops no other.
  void SolveAll(std::string_view task, std::span<Job> jobs, ResultStore& store);
  // For work that is done between those calls.
  ProgressBar& bar() { return bar_; }

 private:
  std::size_t count_;
  ProgressBar bar_;
};

}  // namespace driftless
