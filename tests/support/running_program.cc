#include "tests/support/running_program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace driftless {
namespace {

template <typename Condition>
void PollUntil(std::chrono::milliseconds limit, const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
}

}  // namespace

RunningProgram::RunningProgram(const std::vector<std::string>& command) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (scratch_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (scratch_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);  // Or it would hold the test's sockets open.
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  const int error = posix_spawnp(&pid_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
}

RunningProgram::~RunningProgram() {
  Signal(SIGKILL);
  Reap(0);
}

void RunningProgram::Reap(int options) {
  int status = 0;
  if (exit_code_ || TEMP_FAILURE_RETRY(waitpid(pid_, &status, options)) != pid_) return;
  exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool RunningProgram::HasEnded() {
  Reap(WNOHANG);
  return exit_code_.has_value();
}

bool RunningProgram::WaitFor(std::string_view text, std::chrono::milliseconds limit) {
  const auto has_said = [&] { return out().find(text) != std::string::npos || err().find(text) != std::string::npos; };
  PollUntil(limit, [&] { return HasEnded() || has_said(); });
  return has_said();
}

void RunningProgram::Signal(int signal) {
  if (!HasEnded()) kill(pid_, signal);
}

ProgramRun RunningProgram::Wait(std::chrono::milliseconds limit) {
  PollUntil(limit, [this] { return HasEnded(); });
  Signal(SIGKILL);
  Reap(0);
  return {exit_code_.value(), out(), err()};
}

}  // namespace driftless
