#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "motion/face_track.h"
#include "motion/suit_recording.h"
#include "motion/time_code.h"

namespace driftless {

struct RiggedScene;

// A motion as a BVH or an FBX file holds it, which need not be a person's.
struct MotionFile {
  std::filesystem::path path;
  Clip clip;
  Humanoid humanoid;  // Roles may be missing.
  // Only an FBX has these.
  std::shared_ptr<const RiggedScene> rigged;
  std::vector<FaceTrack> face;
  std::optional<TimeCode> time_code;
};

// `take` chooses among an FBX's, if several have motion. Throws InputError.
MotionFile ReadMotionFile(const std::filesystem::path& path, const std::optional<std::filesystem::path>& joint_map,
                          const std::optional<std::string>& take);

// Takes the clip out of the file. Throws InputError if its skeleton is no person's. One without frames is accepted.
SuitRecording TakeRecording(MotionFile& file);

// Both of those.
SuitRecording LoadSuitRecording(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& joint_map = std::nullopt,
                                const std::optional<std::string>& take = std::nullopt);

}  // namespace driftless
