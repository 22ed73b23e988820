#pragma once

#include <chrono>
#include <optional>

#include "tests/support/files.h"

namespace driftless {

// A program, found on PATH, that runs in the background. No shell sees the arguments. If it outlives this, it is
// killed.
class RunningProgram {
 public:
  static constexpr std::chrono::seconds kPatience{60};

  explicit RunningProgram(const std::vector<std::string>& command);
  ~RunningProgram();

  int pid() const { return pid_; }
  // So far.
  std::string out() const { return ReadBytes(scratch_ / "out"); }
  std::string err() const { return ReadBytes(scratch_ / "err"); }

  bool HasEnded();
  // Until either stream holds the text. False if the program ends first, or the time is up.
  [[nodiscard]] bool WaitFor(std::string_view text, std::chrono::milliseconds limit = kPatience);
  void Signal(int signal);
  // Until it ends. At the limit it is killed, and the exit code says so.
  ProgramRun Wait(std::chrono::milliseconds limit = kPatience);

 private:
  void Reap(int options);

  ScratchFolder scratch_;
  int pid_ = 0;
  std::optional<int> exit_code_;
};

}  // namespace driftless
