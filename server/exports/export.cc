#include "server/exports/export.h"

#include <fmt/core.h>

#include <algorithm>

#include "motion/bvh.h"
#include "motion/error.h"
#include "server/exports/formats.h"

namespace driftless {
namespace {

// Both binary formats count bytes in 32 bits, and a joint's pose takes up to 72 of them.
void CheckBinarySize(const Clip& clip, const std::filesystem::path& path) {
  constexpr std::size_t kMostJointPoses = 25'000'000;
  if (clip.skeleton().joints.size() * clip.frame_count() <= kMostJointPoses) return;
  throw InputError(
      fmt::format("Cannot write {}, as {} frames of {} joints pass the limit of {} joint poses; write .bvh or .csv.",
                  path.string(), clip.frame_count(), clip.skeleton().joints.size(), kMostJointPoses));
}

}  // namespace

void CheckExportName(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 13> kOthers = {".abc", ".amc", ".blend", ".c3d",  ".dae",  ".gltf", ".mvnx",
                                                        ".obj", ".trc", ".usd",   ".usda", ".usdc", ".usdz"};
  const std::string extension = LowerCaseExtension(path);
  if (std::ranges::find(kOthers, extension) == kOthers.end()) return;
  throw UsageError(fmt::format("Cannot write {}, as Driftless has no {} export; end the name in {}.", path.string(),
                               extension, extension == ".gltf" ? ".glb for binary glTF" : ".bvh, .glb, .csv or .fbx"));
}

void Export(const SolvedActor& actor, const Camera& camera, OutputFile& file) {
  const std::string extension = LowerCaseExtension(file.path());
  if (extension == ".glb" || extension == ".fbx") CheckBinarySize(actor.clip, file.path());
  file.Write([&](std::ostream& out) {
    try {
      if (extension == ".glb") {
        WriteGlb(actor, camera, out);
      } else if (extension == ".fbx") {
        WriteFbx(actor, out);
      } else if (extension == ".csv") {
        WriteJointCsv(actor, out);
      } else {
        WriteBvh(actor.clip, out);
      }
    } catch (const std::runtime_error& error) {
      throw InputError(fmt::format("Cannot write {} ({}); choose another format.", file.path().string(), error.what()));
    }
  });
}

}  // namespace driftless
