#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "motion/frame_view.h"

namespace driftless {

struct PictureFormat {
  ImageSize size;
  ColorEncoding encoding;

  bool operator==(const PictureFormat&) const = default;
};

struct VideoReaderOptions {
  std::optional<PictureFormat> convert_to;  // Frames are scaled and re-encoded to it.
  bool mirrored = false;                    // Flips every frame left to right, once it is upright.
};

// Streams the frames of a video file, or the one frame of an image, upright and as a player would time them.
// Frames that are already upright 8-bit 4:2:0 are the decoder's own planes.
class VideoReader {
 public:
  // Throws InputError if there is no picture to read, or if it is larger than 8K.
  explicit VideoReader(const std::filesystem::path& path, const VideoReaderOptions& options = {});
  ~VideoReader();

  // Of every frame that Next() returns.
  PictureFormat format() const;
  // The container's claims. They serve progress bars and encoders, never the timing of frames.
  Duration nominal_duration() const;
  double nominal_frame_rate() const;

  // The next frame, valid until the next call, or nullopt at the end. Times start at zero and strictly increase.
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
