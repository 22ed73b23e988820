#include "formats/export/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "formats/bvh/bvh.h"
#include "formats/export/scene_export.h"
#include "formats/export/vrma_export.h"
#include "formats/markers/c3d.h"
#include "formats/markers/trc.h"
#include "formats/tables/csv_export.h"

namespace driftless {
namespace {

// These formats count bytes in 32 bits, and a joint's pose takes up to 28 of them.
void CheckSceneSize(const Clip& clip) {
  constexpr std::size_t kMostJointPoses = 100'000'000;
  if (clip.skeleton().joints.size() * clip.frame_count() <= kMostJointPoses) return;
  throw InputError(fmt::format("{} frames of {} joints pass the limit of {} joint poses", clip.frame_count(),
                               clip.skeleton().joints.size(), kMostJointPoses));
}

std::vector<Finding> WriteAs(std::string_view extension, Delivery& delivery, std::ostream& out) {
  SuitRecording& motion = delivery.motion.body;
  if (extension == ".glb" || extension == ".fbx" || extension == ".vrma") {
    CheckSceneSize(motion.clip);
    if (extension != ".vrma") return extension == ".glb" ? WriteAsGlb(delivery, out) : WriteAsFbx(delivery, out);
    WriteVrma(delivery, out);
    return {};
  }
  if (!delivery.motion.props.empty()) motion.clip = WithPropJoints(motion, delivery.motion.props);
  if (delivery.character) motion.clip.ScaleLengths(delivery.character->size);
  if (extension == ".csv") {
    WriteJointCsv(*delivery.solved, motion.clip, out);
  } else if (extension == ".c3d" || extension == ".trc") {
    (extension == ".c3d" ? WriteC3d : WriteTrc)(motion.clip, motion.humanoid, motion.first_motion_frame, out);
  } else {
    WriteBvh(motion.clip, out);
  }
  return {};
}

}  // namespace

void CheckExportName(const std::filesystem::path& path) {
  const std::string extension = LowerCaseExtension(path);
  if (extension.empty() || std::ranges::count(kExportExtensions, extension) > 0) return;
  throw UsageError(fmt::format("Cannot write {}, as Driftless has no {} export; end the name in one of {}.",
                               path.string(), extension, fmt::join(kExportExtensions, ", ")));
}

std::vector<Finding> Export(Delivery delivery, OutputFile& file) {
  std::vector<Finding> findings;
  file.Write([&](std::ostream& out) {
    try {
      findings = WriteAs(LowerCaseExtension(file.path()), delivery, out);
    } catch (const InputError& error) {
      throw InputError(fmt::format("Cannot write {}, as {}; choose another format, such as .bvh.", file.path().string(),
                                   error.what()));
    }
  });
  return findings;
}

}  // namespace driftless
