#include "server/console/takes/job_queue.h"

#include <fmt/core.h>

#include "server/console/takes/child_program.h"
#include "server/console/takes/solve_take.h"

namespace driftless::console {
namespace {

bool IsPending(const Json& job) { return job["state"] == "queued" || job["state"] == "running"; }

}  // namespace

JobQueue::JobQueue(std::filesystem::path program, LogSink log)
    : program_(std::move(program)), log_(std::move(log)), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void JobQueue::Add(const TakeEntry& take) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Job>& job = jobs_[take.path];
  if (job && job->take == take && IsPending(job->described)) return;
  job =
      std::make_shared<Job>(Job{take, {{"state", "queued"}, {"task", "Waiting"}, {"progress", 0}, {"error", nullptr}}});
  waiting_.push_back(job);
  added_.notify_all();
}

void JobQueue::Cancel(const TakeEntry& take) {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(take.path);
  if (found == jobs_.end() || !IsPending(found->second->described)) return;
  found->second->described["state"] = "cancelled";
  found->second->cancellation.request_stop();
  std::erase(waiting_, found->second);
}

Json JobQueue::JobOf(const TakeEntry& take) const {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(take.path);
  return found != jobs_.end() && found->second->take == take ? found->second->described : Json();
}

void JobQueue::Run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [&] { return !waiting_.empty(); }) && !stop.stop_requested()) {
    const std::shared_ptr<Job> job = waiting_.front();
    waiting_.pop_front();
    job->described["state"] = "running";
    lock.unlock();
    const std::stop_callback end_with_server(stop, [&] { job->cancellation.request_stop(); });
    const std::string failure = Solve(*job);
    lock.lock();
    if (job->cancellation.stop_requested()) continue;
    job->described.update(failure.empty() ? Json{{"state", "done"}, {"progress", 1}}
                                          : Json{{"state", "failed"}, {"error", failure}});
    log_(failure.empty() ? LogLevel::kInfo : LogLevel::kWarning,
         fmt::format("takes: {} is {}", job->take.id, failure.empty() ? "solved." : "not solved. " + failure));
  }
}

std::string JobQueue::Solve(Job& job) {
  return RunChild({program_, kSolveCommand, job.take.path}, job.cancellation.get_token(), [&](const std::string& line) {
    const Json progress = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    const std::scoped_lock lock(mutex_);
    if (progress.is_object()) job.described.update(progress);
  });
}

}  // namespace driftless::console
