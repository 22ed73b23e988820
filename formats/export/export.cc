#include "formats/export/export.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "formats/bvh/bvh.h"
#include "formats/gltf/writer/glb_export.h"
#include "formats/tables/csv_export.h"

namespace driftless {
namespace {

// The format counts bytes in 32 bits, and a joint's pose takes up to 28 of them.
void CheckGlbSize(const Clip& clip, const std::filesystem::path& path) {
  constexpr std::size_t kMostJointPoses = 100'000'000;
  if (clip.skeleton().joints.size() * clip.frame_count() <= kMostJointPoses) return;
  throw InputError(
      fmt::format("Cannot write {}, as {} frames of {} joints pass the limit of {} joint poses; write .bvh or .csv.",
                  path.string(), clip.frame_count(), clip.skeleton().joints.size(), kMostJointPoses));
}

}  // namespace

void CheckExportName(const std::filesystem::path& path) {
  constexpr auto kOthers =
      std::to_array<std::string_view>({".abc", ".amc", ".blend", ".c3d", ".dae", ".fbx", ".gltf", ".mvnx", ".obj",
                                       ".trc", ".usd", ".usda", ".usdc", ".usdz"});
  const std::string extension = LowerCaseExtension(path);
  if (std::ranges::find(kOthers, extension) == kOthers.end()) return;
  const char* remedy = "end the name in .bvh, .glb or .csv";
  if (extension == ".gltf") remedy = "end the name in .glb for binary glTF";
  if (extension == ".fbx") remedy = "write a .glb and convert it in Blender";
  throw UsageError(
      fmt::format("Cannot write {}, as Driftless has no {} export; {}.", path.string(), extension, remedy));
}

void Export(const SolvedActor& actor, OutputFile& file) {
  const std::string extension = LowerCaseExtension(file.path());
  if (extension == ".glb") {
    CheckGlbSize(actor.clip, file.path());
    file.Write([&](std::ostream& bytes) { WriteGlb(actor, bytes); });
  } else if (extension == ".csv") {
    file.Write([&](std::ostream& text) { WriteJointCsv(actor, text); });
  } else {
    file.Write([&](std::ostream& text) { WriteBvh(actor.clip, text); });
  }
}

}  // namespace driftless
