#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <string>
#include <vector>

#include "motion/time_code.h"

namespace driftless {

// A node's pose in its parent's frame. Each list has a key for every frame, or one for all, or none if the node keeps
// its rest.
struct NodeTrack {
  int node = 0;
  std::vector<Eigen::Vector3f> translations;
  std::vector<Eigen::Quaternionf> rotations;  // Each on the same side as the one before.
  std::vector<Eigen::Vector3f> scales;
};

struct MorphTrack {
  int node = 0, morph = 0;     // One of that node's mesh.
  std::vector<float> weights;  // For every frame, from 0 to 1.
};

// Evenly spaced frames of a SceneGraph, from the time 0. No node or morph target has two tracks.
struct Animation {
  std::string name;
  double frame_time_s = 0;
  int frame_count = 0;
  std::vector<NodeTrack> nodes;
  std::vector<MorphTrack> morphs;
  std::optional<TimeCode> time_code;  // Of frame 0.
};

// Of a list that is not empty.
template <typename Key>
const Key& KeyAt(const std::vector<Key>& keys, int frame) {
  return keys[keys.size() == 1 ? 0 : frame];
}

}  // namespace driftless
