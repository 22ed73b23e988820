// Where decoding can begin, and which frames are whole. Private to this folder.
#pragma once

#include <optional>
#include <string_view>

#include "drivers/cameras/ffmpeg.h"

namespace driftless {

// Of one picture of H.264 or HEVC in Annex B: 0 for a keyframe, and for a recovery point the frames that pass until
// the picture is whole. Nullopt if decoding cannot begin here.
std::optional<int> FramesUntilWhole(bool is_hevc, std::string_view picture);
// Of a packet of any codec.
std::optional<int> FramesUntilWhole(const AVCodecContext& codec, const AVPacket& packet);

bool IsIntraOnly(AVCodecID codec);

// Keeps back the frames that a decoder makes up from grey while it lacks the pictures that they refer to.
class KeyframeGate {
 public:
  explicit KeyframeGate(AVCodecContext& codec) : codec_(&codec) {}

  // Before each packet is sent.
  void Note(const AVPacket& packet);
  // For each frame that comes out.
  bool Admits(const AVFrame& frame);
  // After a loss or a seek. The decoder forgets its pictures.
  void Shut();

  bool is_open() const { return is_open_; }
  bool awaits_keyframe() const { return awaits_keyframe_; }

 private:
  AVCodecContext* codec_;
  bool is_open_ = false, awaits_keyframe_ = true;
  bool is_fed_ = false;  // With packets from before the keyframe, which may hold the parameter sets.
  int unfinished_frames_ = 0;
};

}  // namespace driftless
