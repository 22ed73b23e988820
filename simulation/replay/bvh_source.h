#pragma once

#include <filesystem>

#include "motion/rig/prop_tracks.h"
#include "motion/rig/rigged_clip.h"
#include "simulation/replay/pose_source.h"

namespace driftless {

struct BvhSourceOptions {
  std::filesystem::path file;
  std::optional<std::filesystem::path> joint_map;
  int id = 0;
  std::string name;
  std::optional<double> rate_hz;  // By default the file's own.
  bool loops = false;
};

// A BVH's performance, without a leading rest frame. Stamps and time codes start at 0, and go on across loops.
class BvhSource : public PoseSource {
 public:
  // Throws InputError.
  explicit BvhSource(BvhSourceOptions options);
  BvhSource(const BvhSource&) = delete;
  BvhSource& operator=(const BvhSource&) = delete;

  std::optional<TimedPose> Next() override;

 private:
  BvhSourceOptions options_;
  SuitRecording recording_;
  std::vector<PropTrack> props_;
  RiggedClip clip_;
  long next_sample_ = 0;
};

}  // namespace driftless
