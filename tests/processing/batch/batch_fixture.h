#pragma once

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace driftless {

// Runs the real program, on small simulated footage.
class BatchFixture : public testing::Test {
 protected:
  using Arguments = std::vector<std::string>;
  static constexpr double kSuitStartS = 0.5;
  static constexpr int kSuitRate = 60;

  std::string File(const std::string& name) const { return scratch_ / name; }
  void Simulate(const std::string& folder, int seed, int seconds) const;
  static ProgramRun Process(Arguments arguments);
  static void ExpectWrongCall(const Arguments& arguments, const std::string& cause);

  // Without hidden ones.
  std::vector<std::string> NamesIn(const std::string& folder) const;
  // The table's line that begins with `take`, and its notes.
  static std::string Row(const ProgramRun& run, const std::string& take);
  static double OffsetIn(const std::string& row);

  ScratchFolder scratch_;
};

}  // namespace driftless
