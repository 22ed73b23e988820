#pragma once

#include "formats/takes/take_messages.h"

namespace driftless::take_format {

// Each of these follows some topics of one take, in the file's order, and copes with messages that were lost. They pass
// over other topics, and throw InputError with a clause for a message that makes no sense.

// The poses of one pair of topics. They come without names.
class PoseFollower {
 public:
  void TakeSkeleton(std::string_view payload);
  ActorPose Read(const v1::Pose& message) const;

 private:
  struct Known {
    std::string payload;  // So that a repeated skeleton keeps its rig.
    std::uint32_t id = 0;
    SharedRig rig;
  };

  std::map<std::uint32_t, Known> skeletons_;  // By actor.
};

class SuitDecoder {
 public:
  std::optional<SuitRecord> Decode(Topic topic, const mcap::Channel& channel, const mcap::Message& message);

 private:
  struct Last {
    std::uint64_t sequence = 0;
    VideoTime time;
  };

  PoseFollower poses_;
  std::map<int, Last> last_;  // By actor.
};

class LiveDecoder {
 public:
  std::optional<LiveRecord> Decode(Topic topic, const mcap::Channel& channel, const mcap::Message& message);

 private:
  PoseFollower poses_;
};

class PacketDecoder {
 public:
  std::optional<VideoPacket> Decode(Topic topic, const mcap::Channel& channel, const mcap::Message& message);

 private:
  std::optional<std::uint32_t> next_sequence_;  // Of the packet that can follow without being a keyframe.
};

}  // namespace driftless::take_format
