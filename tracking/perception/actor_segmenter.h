#pragma once

#include "tracking/perception/perception.h"
#include "tracking/perception/segmentation/palette_learner.h"

namespace driftless {

// Tells one actor from all else, in any frame and without the network, which teaches it now and then. With a key
// colour it needs no teaching.
class ActorSegmenter {
 public:
  explicit ActorSegmenter(std::optional<Rgb> key_color) : key_color_(key_color) {}

  // The window is not empty, and a shot is valid until the next frame or lesson.
  Shot ShotOf(const Perception& perception, const Window& window) const;
  // Learns from the network's view of the actor, and returns the shot that combines the two. `others` are the spheres
  // of other actors.
  Shot Learn(const Perception& perception, const Person& actor, const Window& window, const GridMaker& grids,
             std::span<const Sphere> others);
  // False of somebody who lacks the key colour.
  bool CouldBe(const Perception& perception, const Person& person) const;

  // Of late, the cells that it got wrong before each lesson, as a share of the actor's.
  double error() const { return error_; }

 private:
  std::optional<Rgb> key_color_;
  PaletteLearner learner_;
  std::vector<std::int8_t> hints_;
  double error_ = 0;
};

}  // namespace driftless
