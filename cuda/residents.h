#pragma once

#include <list>

#include "cuda/resources.h"

namespace driftless {

// The device's copies of what changes seldom: meshes and empty stages. Each is uploaded again when its revision
// changes.
class Residents {
 public:
  // What a batch has asked for stays until the next begins.
  void BeginBatch() { ++batch_; }

  // Throws std::invalid_argument if the mesh is bad, or needs more bones.
  MeshView Mesh(const SkinnedMesh& mesh, int bone_count, Stream& stream);
  const std::uint8_t* Stage(const StageCells& stage, Stream& stream);

 private:
  struct Resident {
    bool Holds(Revision wanted) const { return wanted != 0 && wanted == revision; }

    const void* original = nullptr;
    Revision revision = 0;
    long batch = 0;
    int bones_needed = 0;
    DeviceArena memory;
  };

  Resident& PlaceFor(const void* original);

  std::list<Resident> residents_;
  long batch_ = 0;
};

}  // namespace driftless
