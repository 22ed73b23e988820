#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "base/frame_view.h"
#include "base/video_packet.h"
#include "drivers/cameras/thinning.h"

namespace driftless {

class PictureSource;
class PictureStore;

struct PictureFormat {
  ImageSize size;
  ColorEncoding encoding;

  bool operator==(const PictureFormat&) const = default;
};

struct VideoReaderOptions {
  std::optional<PictureFormat> convert_to;  // Frames are scaled and re-encoded to it.
  bool mirrored = false;                    // Flips every frame left to right, once it is upright.
  // Earlier frames are passed over, mostly without being decoded. The others keep their times.
  VideoTime start;
  Thinning thinning;
  // Decodes there. The reader then throws CudaError for a video that the GPU does not take, and at any damage, which
  // only the CPU's decoder can count and mend. Frames that need no turning or scaling also stay there.
  std::shared_ptr<PictureStore> gpu;
};

// Streams the frames of a video file, or the one frame of an image, upright and as a player would time them.
// Frames that are already upright 8-bit 4:2:0 are the decoder's own planes.
class VideoReader {
 public:
  // Throws InputError if there is no picture to read, or if it is larger than 8K.
  explicit VideoReader(const std::filesystem::path& path, const VideoReaderOptions& options = {});
  // Of packets that end with nullopt. Frames have their packets' times, and the first one's format: those of another
  // size are scaled, and those of another shape count as damaged. `subject` begins each message.
  VideoReader(std::string subject, std::function<std::optional<VideoPacket>()> packets,
              const VideoReaderOptions& options);
  // Of a PNG.
  VideoReader(std::string subject, std::string_view image_bytes, const VideoReaderOptions& options);
  VideoReader(std::unique_ptr<PictureSource> source, const VideoReaderOptions& options);  // Within this folder.
  ~VideoReader();

  // Of every frame that Next() returns.
  PictureFormat format() const;
  StatedOptics optics() const;
  // The container's claims. They serve progress bars and encoders, never the timing of frames.
  // Packets claim no duration, and the rate of their first few.
  Duration nominal_duration() const;
  double nominal_frame_rate() const;

  // The next frame, valid until the next call, or nullopt at the end. Times strictly increase, a file's from zero.
  std::optional<FrameView> Next();
  // Keeps the frame that Next() returned last valid for as long as the result lives, without a copy.
  std::shared_ptr<const void> KeepPixels() const;
  // Packets so far that could not be read or decoded, and were passed over or patched up.
  int damaged_packet_count() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driftless
