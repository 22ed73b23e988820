#pragma once

#include <string>
#include <vector>

namespace driftless {

// One blend shape's weight, from 0 to 1, in each frame of a clip.
struct FaceTrack {
  std::string name;
  std::vector<float> weights;
};

}  // namespace driftless
