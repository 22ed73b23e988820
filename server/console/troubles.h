#pragma once

#include "server/console/reading.h"

namespace driftless::console {

struct Trouble {
  std::string_view code;
  bool is_error = false;
  std::string_view step;  // Of the set-up, where it is mended. It may be empty.
  std::string text, remedy;
  std::optional<std::size_t> camera;  // If it is of one.
};

// What is wrong now, errors first.
std::vector<Trouble> FindTroubles(const Reading& reading);

}  // namespace driftless::console
