#pragma once

#include <gmock/gmock.h>

#include <map>

#include "tests/support/files.h"

namespace driftless {

using Words = std::vector<std::string>;

// Runs the real program on a take that it has simulated.
class TakeFixture : public testing::Test {
 protected:
  // Flags and their values. An empty value makes a switch, and kOmit leaves the flag out.
  using Flags = std::map<std::string, std::string>;
  static constexpr const char* kOmit = "(omit)";

  // By default, 4 s at 640 x 360 with a time offset of 0.5 s.
  void Simulate(Flags flags = {});
  // By default, with the take's own files, into out().
  Words ProcessCommand(Flags flags = {}) const;
  ProgramRun Process(Flags flags = {}) const { return RunProgram(ProcessCommand(std::move(flags))); }
  // Processes, and returns the mean distance of the root from the truth in metres.
  double RootError(Flags flags = {}) const;
  // Writes `name` from `arguments`, and returns its path.
  std::string Ffmpeg(Words arguments, const std::string& name) const;

  std::string File(const std::string& name) const { return take_ / name; }
  std::string out() const { return results_ / "fused.bvh"; }

  ScratchFolder take_;
  ScratchFolder results_;
};

}  // namespace driftless
