#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/video_packet.h"

namespace driftless {

// The latest parameter sets of an H.264 or HEVC stream in Annex B, which a camera may send only once.
class ParameterSets {
 public:
  explicit ParameterSets(VideoCodec codec) : is_hevc_(codec == VideoCodec::kHevc) {}

  // Remembers those that precede the picture in a packet, or that a stream's header has. Returns whether it has all.
  bool Read(std::string_view bytes);
  // `packet` with those that were read last.
  std::string AddTo(std::string_view packet) const;

 private:
  int TypeOf(std::string_view unit) const;

  bool is_hevc_;
  std::array<std::string, 3> sets_;  // Video (HEVC alone), sequence and picture.
};

}  // namespace driftless
