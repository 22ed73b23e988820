#pragma once

#include <compare>

#include "base/time.h"

namespace driftless {

// One of the people of one key frame.
struct PersonInIndex {
  VideoTime time;
  int person = 0;

  auto operator<=>(const PersonInIndex&) const = default;
};

}  // namespace driftless
