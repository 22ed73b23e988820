// What a VideoReader reads. Private to this folder.
#pragma once

#include <functional>

#include "base/video_packet.h"
#include "drivers/cameras/frame_converter.h"
#include "drivers/cameras/thinning.h"

namespace driftless {

class GpuDecoding;
class PacketCollector;

class PictureSource {
 public:
  virtual ~PictureSource() = default;

  // Replaces `frame` with the next one in display order, and returns its time. Times strictly increase.
  virtual std::optional<VideoTime> Decode(AVFrame& frame) = 0;
  // Once, after the first frame: passes over what it can of the frames before `time` without decoding them.
  virtual void SkipTowards(VideoTime time) = 0;

  virtual Orientation orientation() const = 0;  // Of the frame that was decoded last.
  virtual std::optional<double> focal_35mm() const { return std::nullopt; }
  virtual Duration nominal_duration() const = 0;
  virtual double nominal_frame_rate() const = 0;
  virtual int damaged_packet_count() const = 0;
  virtual const std::string& subject() const = 0;  // Begins a message.
};

// These throw InputError. `collector` and `gpu` may be null, and must else outlive the source.
std::unique_ptr<PictureSource> OpenFileSource(const std::filesystem::path& path, PacketCollector* collector,
                                              Thinning thinning = {}, const GpuDecoding* gpu = nullptr);
std::unique_ptr<PictureSource> OpenPacketSource(std::string subject,
                                                std::function<std::optional<VideoPacket>()> packets,
                                                const GpuDecoding* gpu = nullptr);
std::unique_ptr<PictureSource> OpenPngSource(std::string subject, std::string_view bytes);

}  // namespace driftless
