#pragma once

#include <filesystem>
#include <string>

#include "base/time.h"

namespace driftless {

struct RecordCounts {
  long suit_samples = 0, live_poses = 0, frames = 0;

  bool operator==(const RecordCounts&) const = default;
};

struct RecordingStatus {
  enum class State { kIdle, kRecording, kClosing };

  State state = State::kIdle;
  std::string name, notes;     // As they were given.
  std::filesystem::path path;  // Empty until the file has been made.
  Duration elapsed{};          // Without the pre-roll.
  Duration behind{};           // The age of the oldest that has not reached the file.
  long bytes = 0;
  RecordCounts written, dropped;
  std::string error;  // The sentence that says why the take has ended by itself.
};

}  // namespace driftless
