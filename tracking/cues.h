#pragma once

namespace driftless {

// What the tracker learns and relies on. Each can be switched off.
struct Cues {
  bool shape = true;
  bool lengths = true;
  bool mounting = true;
  bool clock = true;
  bool floor = true;
  bool contacts = true;
  bool suit_root = true;
  bool occlusion = true;
};

}  // namespace driftless
