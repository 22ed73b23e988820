#pragma once

#include <memory>
#include <span>
#include <vector>

#include "tracking/chamfer/shot.h"

namespace driftless {

// Of a palette's odds and a shot's hints.
inline constexpr int kOddsPerLogit = 16;

// Learns what an actor looks like, from cells that are known to be theirs or to lie beside them. Until it has, the
// actor is whatever is unlike the stage.
class PaletteLearner {
 public:
  PaletteLearner();

  // Both are indices into a palette's odds. Earlier lessons fade.
  void Learn(std::span<const int> on_actor, std::span<const int> beside_actor);
  const Palette& palette() const { return *palette_; }

 private:
  // The share of the cells that has each clue and colour.
  std::vector<float> actor_, surroundings_;
  std::unique_ptr<Palette> palette_ = std::make_unique<Palette>();
};

}  // namespace driftless
