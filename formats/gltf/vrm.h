#pragma once

#include <map>
#include <optional>
#include <string>

#include "formats/gltf/gltf_document.h"
#include "formats/scene/expressions.h"

namespace driftless {

// What VRM adds to glTF.
struct Vrm {
  int version = 1;  // Or 0.
  // The node of each humanoid bone, by Unity's name for it, as "LeftThumbProximal".
  std::map<std::string, int> bones;
  std::vector<Expression> expressions;

  // A VRM 0.x faces -Z.
  Eigen::Quaterniond turn_to_face_forwards() const {
    return {version == 0 ? 0.0 : 1.0, 0, version == 0 ? 1.0 : 0.0, 0};
  }
};

std::optional<Vrm> ReadVrm(const GltfDocument& document, const SceneGraph& scene);

}  // namespace driftless
