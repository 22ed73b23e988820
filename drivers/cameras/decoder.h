#pragma once

#include <optional>
#include <string_view>

#include "drivers/cameras/input.h"

namespace driftless {

// Decodes the main video track of a file or a live source. Private to this folder.
class Decoder {
 public:
  // Throws InputError.
  explicit Decoder(Input input);

  // Replaces `frame` with the next one in display order. False at the end.
  bool Decode(AVFrame& frame);

  const AVStream& stream() const { return *stream_; }
  Duration nominal_duration() const;
  double nominal_frame_rate() const;
  int damaged_packet_count() const { return damaged_packet_count_; }
  // None if the frame has none, or if FFmpeg made it up.
  std::optional<Duration> TimestampOf(const AVFrame& frame) const;
  ServerTime last_arrival() const { return last_arrival_; }  // Of the packet that was decoded last.

  [[noreturn]] void Refuse(std::string_view problem) const { input_.Refuse(problem); }

 private:
  void ChooseStream();
  void OpenCodec();
  void CheckSize(int width, int height) const;
  void CheckDeclaredSizes() const;
  int ReadPacket();
  void SendNextPacket();

  Input input_;
  AVStream* stream_ = nullptr;
  OwnedCodec codec_;
  OwnedPacket packet_;
  ServerTime last_arrival_;
  bool input_ended_ = false;
  int damaged_packet_count_ = 0;
};

}  // namespace driftless
