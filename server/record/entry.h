// What waits in memory for a take. Times are on the server's clock.
#pragma once

#include <memory>
#include <variant>

#include "formats/takes/take.h"

namespace driftless {

// What was known of an actor at one moment. It travels with each pose, so that no loss can part the two.
struct Performer {
  long key = 0;     // The same for as long as this is one actor of a take.
  TakeActor actor;  // Without its number, which each take gives.
};

struct Entry {
  VideoTime time() const {
    return std::visit([](const auto& held) { return held.time; }, record);
  }
  const VideoPacket* packet() const { return std::get_if<VideoPacket>(&record); }
  // Near enough to bound the memory.
  std::size_t bytes() const {
    if (packet() != nullptr) return sizeof(Entry) + packet()->bytes.size();
    const auto* sample = std::get_if<SuitRecord>(&record);
    const ActorPose& actor = sample != nullptr ? sample->actor : std::get<LiveRecord>(record).actor;
    std::size_t sum = sizeof(Entry) + actor.name.size() + actor.pose.size() * sizeof(Rigid3d);
    for (const BlendShape& shape : actor.face) sum += sizeof(shape) + shape.name.size();
    for (const Prop& prop : actor.props) sum += sizeof(prop) + prop.name.size();
    return sum;
  }

  std::variant<SuitRecord, LiveRecord, VideoPacket> record;
  std::shared_ptr<const Performer> performer;  // Of a pose.
};

// The pre-roll and a take may hold the same one.
using SharedEntry = std::shared_ptr<const Entry>;

// The empty stage as tracking sees it.
struct Backdrop {
  Frame picture;
  bool is_mirrored = false;  // From what the camera gives.
};
using Backdrops = std::array<std::shared_ptr<const Backdrop>, kMostCameras>;

}  // namespace driftless
