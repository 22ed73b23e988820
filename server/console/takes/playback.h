// A take's motion as the page plays it. See docs/api.md.
#pragma once

#include "formats/solved/frame_record.h"
#include "server/console/json/puppet.h"

namespace driftless::console {

// One actor's frames, thinned as they come.
class PlaybackTrack {
 public:
  PlaybackTrack(std::string name, Puppet puppet, double duration_s, double start_s = 0);

  bool Wants(double time_s) const { return time_s >= next_s_; }
  // For a time that it wants. `pose` is on the stage, and has the puppet's joints.
  void Add(double time_s, const PoseStatus& status, const Rigid3d& root, const Rigid3d& suit_root, const Pose& pose);

  Json Header() const;
  const std::vector<float>& numbers() const { return numbers_; }

 private:
  std::string name_;
  Puppet puppet_;
  double interval_s_;
  double start_s_;  // When the first frame of its exports was.
  double next_s_ = 0;
  std::vector<FrameRecord> records_;
  std::vector<float> numbers_;
};

PlaybackTrack SolvedTrack(const SolvedActor& actor, double duration_s);

std::string PlaybackPacket(std::string_view motion, double duration_s, const std::optional<Camera>& camera,
                           std::span<const PlaybackTrack> tracks);

// Of the poses that went out during the take. Throws InputError.
std::string LivePlayback(const std::filesystem::path& take);

}  // namespace driftless::console
