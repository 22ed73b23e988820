#pragma once

#include <algorithm>
#include <string>

namespace driftless {

// For names that go into a file or a stream, whose syntax a line break would upset. All but ASCII's control characters
// stay as they are; what a person reads goes through Printable().
inline std::string WithoutControls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, '?');
  return text;
}

}  // namespace driftless
