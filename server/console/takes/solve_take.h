#pragma once

#include <filesystem>
#include <iosfwd>

namespace driftless::console {

// The hidden command by which the console runs SolveTake() in a process of its own.
inline constexpr const char* kSolveCommand = "console-job";

// Fills the take's TakeResults, with only the processor time that no other program wants. It prints lines of JSON,
// {"task", "progress"}. Throws InputError, and then leaves earlier results as they were.
void SolveTake(const std::filesystem::path& take, std::ostream& progress);

}  // namespace driftless::console
