// A small character with all that a scene can hold, and what it should look like in motion.
#pragma once

#include <string>

#include "formats/fbx/fbx_file.h"
#include "tests/formats/fbx_writer/scene_readers.h"

namespace driftless {

struct AnimatedScene {
  SceneGraph scene;
  Animation animation;

  int NodeNamed(const std::string& name) const;
  std::string Bytes(const FbxFile* original = nullptr) const;
};

struct PuppetOptions {
  double armature_scale = 1;  // The joints' offsets make up for it.
  double hips_scale = 1;
  bool rests_mid_pose = false;
  int frame_count = 16;
  double rate_hz = 30;
};

// Joints from "Hips" to "Head" under "Armature", which spin and bend; the skinned meshes "Body", with two surfaces and
// two morph targets, and "Belt"; a rigid "Hat" on the head; and a moving "Camera".
AnimatedScene MakePuppet(const PuppetOptions& options = {});

// Tracks that turn every joint, and move the first, away from their rest.
Animation SwayOf(const SceneGraph& scene, int frame_count);

// A PNG file of one pixel, made as long as asked by what follows its end.
std::string PngOfSize(std::size_t size);

// Every named node, and the meshes, morph targets and cameras, are within a millimetre in all frames that were seen.
// Returns the worst distance.
double ExpectSameMotion(const AnimatedScene& truth, const SeenScene& seen);

}  // namespace driftless
