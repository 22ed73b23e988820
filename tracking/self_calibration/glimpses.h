#pragma once

#include "tracking/acquisition/offset_votes.h"
#include "tracking/perception/perception.h"

namespace driftless {

using Edge = std::array<Eigen::Vector2d, 2>;  // A straight one, in pixels.

// What a frame says of its camera.
struct Glimpse {
  KeyFrame AsKeyFrame(const Camera& calibrated) const { return {time, SightLinesOf(people, move.Of(calibrated))}; }

  VideoTime time;
  std::deque<Person> people;  // Without their masks.
  CameraMove move;
  std::vector<LandmarkSight> sights;  // Empty if the camera has not moved since the last glimpse.
  std::vector<Edge> edges;            // In a few glimpses, which look different ways.
};

// Keeps what the perception's frame shows, if there are people in it and the camera is not lost. Returns false once
// there are enough glimpses.
bool AddGlimpse(const Perception& perception, bool with_edges, std::vector<Glimpse>& glimpses);

}  // namespace driftless
