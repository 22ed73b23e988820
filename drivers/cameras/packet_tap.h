#pragma once

#include <functional>

#include "base/video_packet.h"

namespace driftless {

// Gets a camera's pictures in compressed form. Its functions are called on the camera's threads, and must not wait.
struct PacketTap {
  std::function<bool()> is_wanted;  // While it is not, nothing is copied or compressed. Packets resume at a keyframe.
  std::function<void(VideoPacket)> on_packet;
  std::function<void(long frames)> on_loss;  // Of uncompressed frames that came faster than they could be compressed.

  bool IsWanted() const { return is_wanted && is_wanted(); }
};

}  // namespace driftless
