#pragma once

#include <string>

#include "base/time.h"

namespace driftless {

enum class VideoCodec { kJpeg, kH264, kHevc };

// One compressed picture, as the camera gave it: not mirrored. Packets come in the order of decoding.
struct VideoPacket {
  VideoCodec codec = VideoCodec::kJpeg;
  VideoTime time;           // Of the picture, as the frame that it decodes to has it.
  bool is_keyframe = true;  // Decoding can start here: it holds the parameter sets too.
  int quarter_turns = 0;    // Clockwise, that make it upright.
  std::string bytes;        // H.264 and HEVC are in Annex B.
  int camera = 0;           // Among a server's or a take's.
};

// What tells a camera's files and topics from the first one's: nothing, "2", "3" or "4".
inline std::string CameraSuffix(int camera) { return camera == 0 ? "" : std::to_string(camera + 1); }

}  // namespace driftless
