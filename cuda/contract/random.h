#pragma once

#include <random>

namespace driftless {

// The standard's distributions differ between libraries; its engines do not.
class SeededRandom {
 public:
  explicit SeededRandom(unsigned seed) : engine_(seed) {}
  float Between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  int Below(int end) { return static_cast<int>(engine_() % static_cast<unsigned>(end)); }

 private:
  std::mt19937 engine_;
};

}  // namespace driftless
