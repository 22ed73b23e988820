#include "processing/batch/together.h"

#include <algorithm>
#include <fstream>

#include "base/output_file.h"

namespace driftless {
namespace {

void CopyOutput(const std::optional<std::filesystem::path>& from, const std::optional<std::filesystem::path>& to) {
  if (!from || !to || from == to) return;
  OutputFile copy(*to);
  copy.Write([&](std::ostream& bytes) {
    // An insertion that stops halfway does not fail by itself.
    std::ifstream original(*from, std::ios::binary);
    if (bytes << original.rdbuf() && original.peek() != EOF) bytes.setstate(std::ios::badbit);
  });
  copy.Commit();
}

// Hands each job its part of the joint one.
class PartsStore : public ResultStore {
 public:
  PartsStore(std::span<Job> parts, ResultStore& store) : parts_(parts), store_(store) {}

  void Prepare(Job& /*joint*/) override {
    for (Job& part : parts_) {
      part.read_inputs = StampOfInputs(part.options);
      store_.Prepare(part);
    }
  }

  void Keep(Job& joint) override {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Job& part = parts_[index];
      CopyOutput(joint.options.report, part.options.report);
      CopyOutput(joint.options.overlay, part.options.overlay);
      part.offsets_s = {joint.offsets_s[index]};
      for (const auto& [actor, finding] : joint.findings) {
        if (!actor) part.findings.push_back({std::nullopt, finding});
        if (actor == index) part.findings.push_back({0, finding});
      }
      store_.Keep(part);
      part.outcome = Outcome::kDone;
    }
  }

 private:
  std::span<Job> parts_;
  ResultStore& store_;
};

}  // namespace

void SolveTogether(std::span<Job> jobs, ResultStore& store) {
  Job joint{.options = jobs.front().options};
  for (const Job& job : jobs.subspan(1)) {
    joint.options.actors.push_back(job.options.actors.front());
    joint.options.video_start = std::min(joint.options.video_start, job.options.video_start);
    joint.options.video_end = std::max(joint.options.video_end, job.options.video_end);
  }
  PartsStore parts(jobs, store);
  Solve(joint, parts, [](std::string_view /*task*/, double /*done*/) {});
}

}  // namespace driftless
