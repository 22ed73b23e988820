#pragma once

#include <string>

namespace driftless {

// A label that passes through unchanged. Milliseconds are frames at a rate of 1000.
struct TimeCode {
  int hours = 0, minutes = 0, seconds = 0, frames = 0;
  int frame_rate = 0;
  bool drops_frames = false;

  bool operator==(const TimeCode&) const = default;
};

// As "10:02:03:04", with a semicolon before the frames if some are dropped.
std::string TimeCodeText(const TimeCode& code);

// The label of the moment `seconds` later, or earlier, around the clock.
TimeCode TimeCodeAfter(const TimeCode& code, double seconds);

}  // namespace driftless
