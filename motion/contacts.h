#pragma once

namespace driftless {

// What rests on something, at any level. A foot that slides does not rest.
struct Contacts {
  bool left_foot = false, right_foot = false;
  bool left_hand = false, right_hand = false;

  bool operator==(const Contacts&) const = default;
};

}  // namespace driftless
