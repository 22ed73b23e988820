#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <vector>

#include "simulation/random.h"

namespace driftless::simulation {

// An animation curve: cubic between its keys, and constant outside them.
template <typename Value>
class Curve {
 public:
  // Keys come in order of time. Two at one time make a corner.
  void Add(double time_s, const Value& value, const Value& slope) { keys_.push_back({time_s, value, slope}); }
  void AddRest(double time_s, const Value& value) { Add(time_s, value, value * 0.0); }
  // Stays at the last value until `time_s`.
  void Hold(double time_s) { AddRest(time_s, keys_.back().value); }

  Value At(double time_s) const {
    const auto after = std::ranges::upper_bound(keys_, time_s, {}, &Key::time_s);
    if (after == keys_.begin()) return keys_.front().value;
    if (after == keys_.end()) return keys_.back().value;
    const Key& before = *(after - 1);
    const double span = after->time_s - before.time_s;
    const double u = (time_s - before.time_s) / span;
    return before.value + (after->value - before.value) * (u * u * (3 - 2 * u)) +
           (before.slope * (1 - u) - after->slope * u) * (span * u * (1 - u));
  }

 private:
  struct Key {
    double time_s;
    Value value;
    Value slope;
  };

  std::vector<Key> keys_;
};

// Eases from one random point within +-`reach` to the next, about every `interval_s`. It never repeats.
inline Curve<Eigen::Vector3d> Wander(Random& random, double duration_s, double interval_s,
                                     const Eigen::Vector3d& reach) {
  Curve<Eigen::Vector3d> curve;
  double time_s = 0;
  while (time_s < duration_s + 2 * interval_s) {
    curve.AddRest(time_s, random.InBox(-reach, reach));
    time_s += interval_s * random.Uniform(0.5, 1.5);
  }
  return curve;
}

}  // namespace driftless::simulation
