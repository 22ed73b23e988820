#pragma once

#include <atomic>
#include <stop_token>

#include "drivers/cameras/decoder.h"
#include "drivers/cameras/frame_converter.h"
#include "drivers/cameras/frame_queue.h"
#include "drivers/cameras/live_camera.h"
#include "drivers/cameras/stream_clock.h"

namespace driftless {

// A device or a stream, from its opening until it ends, falls silent or is told to stop. Private to this folder.
class CameraConnection {
 public:
  // Waits for the first frame. Throws InputError.
  CameraConnection(const LiveCameraOptions& options, ServerTime origin, std::stop_token stop,
                   PacketCollector* collector = nullptr);

  // Waits for the next frame, which may outlive the connection. Its time counts from `origin`. Nullopt at the end.
  // Throws InputError if the pictures change their size for good.
  std::optional<HeldFrame> Next();

  std::optional<double> claimed_rate() const;
  bool has_fallen_silent() const { return ServerClock::now() - waiting_since_ > longest_silence_; }

  // These two may be called from any thread.
  PictureFormat format() const { return converter_->target(); }
  int damaged_packet_count() const { return damaged_packet_count_; }

 private:
  Input Open(const LiveCameraOptions& options);
  OwnedFrame Decode();
  OwnedFrame DecodeAtItsSize();
  ServerTime TimeOf(const AVFrame& frame);

  const ServerTime origin_;
  const std::stop_token stop_;
  const Duration longest_silence_;
  const bool is_device_;
  ServerTime waiting_since_ = ServerClock::now();
  Decoder decoder_;  // Outlives the decoded frames, as raw ones are the device's own memory.
  OwnedFrame first_;
  ImageSize stored_size_;
  std::optional<FrameConverter> converter_;
  StreamClock clock_;
  int damage_offset_ = 0;  // From the decoder's count.
  std::atomic<int> damaged_packet_count_ = 0;
};

// Throws InputError unless a source, which `subject` names, gives the size that `options` ask for.
void CheckSourceSize(const LiveCameraOptions& options, ImageSize size, std::string_view subject);

}  // namespace driftless
