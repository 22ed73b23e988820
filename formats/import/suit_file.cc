#include "formats/import/suit_file.h"

#include "formats/bvh/bvh.h"
#include "formats/import/joint_map.h"

namespace driftless {

SuitRecording LoadSuitRecording(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& joint_map) {
  Clip clip = ReadBvh(path);
  const Humanoid humanoid = FindRoles(clip.skeleton(), joint_map);
  return MakeSuitRecording(std::move(clip), humanoid, path.string());
}

}  // namespace driftless
