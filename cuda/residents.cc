#include "cuda/residents.h"

#include "cuda/validation.h"

namespace driftless {

Residents::Resident& Residents::PlaceFor(const void* original) {
  constexpr std::size_t kUsualCount = 8;  // Four actors, each in cells of another size.
  auto place = std::ranges::find(residents_, original, &Resident::original);
  if (place == residents_.end()) {
    place = std::ranges::min_element(residents_, {}, &Resident::batch);
    if (residents_.size() < kUsualCount || place->batch == batch_) place = residents_.emplace(residents_.end());
    place->original = original;
    place->revision = 0;
  }
  place->batch = batch_;
  return *place;
}

MeshView Residents::Mesh(const SkinnedMesh& mesh, int bone_count, Stream& stream) {
  Resident& resident = PlaceFor(&mesh);
  Carver room;
  const std::size_t vertices = room.Take<MeshVertex>(mesh.vertices.size());
  const std::size_t triangles = room.Take<MeshTriangle>(mesh.triangles.size());
  const std::size_t edges = room.Take<MeshEdge>(mesh.edges.size());
  const DeviceArena& memory = resident.memory;
  if (!resident.Holds(mesh.revision)) {
    resident.bones_needed = ValidateMesh(mesh);
    resident.memory.Reserve(room.bytes);
    stream.UploadAsync(memory.At<MeshVertex>(vertices), mesh.vertices.data(), mesh.vertices.size());
    stream.UploadAsync(memory.At<MeshTriangle>(triangles), mesh.triangles.data(), mesh.triangles.size());
    stream.UploadAsync(memory.At<MeshEdge>(edges), mesh.edges.data(), mesh.edges.size());
    stream.Wait();
    resident.revision = mesh.revision;
  }
  ValidatePose(bone_count, resident.bones_needed);
  return {memory.At<MeshVertex>(vertices),
          memory.At<MeshTriangle>(triangles),
          memory.At<MeshEdge>(edges),
          static_cast<int>(mesh.vertices.size()),
          static_cast<int>(mesh.triangles.size()),
          static_cast<int>(mesh.edges.size())};
}

const std::uint8_t* Residents::Stage(const StageCells& stage, Stream& stream) {
  Resident& resident = PlaceFor(&stage);
  if (!resident.Holds(stage.revision)) {
    resident.memory.Reserve(stage.levels.size());
    stream.UploadAsync(resident.memory.At<std::uint8_t>(), stage.levels.data(), stage.levels.size());
    stream.Wait();
    resident.revision = stage.revision;
  }
  return resident.memory.At<std::uint8_t>();
}

}  // namespace driftless
