#pragma once

#include <deque>
#include <optional>

#include "drivers/cameras/ffmpeg.h"
#include "drivers/cameras/packet_tap.h"
#include "drivers/cameras/parameter_sets.h"

extern "C" {
#include <libavcodec/bsf.h>
}

namespace driftless {

// Holds the packets of one opening of a camera until their frames have been timed, and passes them to a tap in the
// order in which they came. Private to this folder.
class PacketCollector {
 public:
  explicit PacketCollector(const PacketTap& tap) : tap_(tap) {}
  // Passes on those that have been timed, with the later pictures that they need.
  ~PacketCollector();

  // The decoder calls these. Add() marks the packet, so that its frame is known again.
  void Open(const AVStream& stream, AVRational time_base);
  void Add(AVPacket& packet);
  // For a packet that there is no time to decode. It and those that wait are passed on, timed by their timestamps.
  void AddUndecoded(AVPacket& packet);
  // Packets resume at a keyframe.
  void NoteLoss();
  void NoteDecoded(const AVFrame& frame, const AVStream& stream);

  // Gives the frame that was decoded last its time.
  void Stamp(VideoTime time);
  // False if the packets are of a kind that a VideoPacket cannot hold.
  bool can_keep_packets() const { return codec_ && quarter_turns_; }

 private:
  struct Waiting {
    std::int64_t serial = 0;
    std::optional<Duration> timestamp;
    bool is_timed = false;
    VideoPacket packet;
  };
  struct Decoded {
    std::int64_t serial = 0;
    std::optional<Duration> timestamp;
  };

  std::optional<Duration> AsDuration(std::int64_t timestamp) const;
  std::optional<std::string> AnnexBOf(const AVPacket& packet, bool is_keyframe);
  bool WillGiveNoFrame(const Waiting& waiting) const;
  void PassOnOldest();

  const PacketTap& tap_;
  std::optional<VideoCodec> codec_;
  std::optional<int> quarter_turns_ = 0;
  AVRational time_base_{1, 1};
  FfmpegOwner<AVBSFContext, av_bsf_free> to_annex_b_;  // For a file that has lengths instead of start codes.
  std::optional<ParameterSets> parameter_sets_;
  std::int64_t serial_ = 0;
  bool awaits_keyframe_ = true;
  std::deque<Waiting> waiting_;
  Decoded decoded_, stamped_;
  VideoTime stamped_time_;
};

}  // namespace driftless
