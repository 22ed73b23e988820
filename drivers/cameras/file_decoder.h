#pragma once

#include <filesystem>
#include <string_view>

#include "drivers/cameras/ffmpeg.h"

namespace driftless {

// Decodes the main video track of a local file, and opens nothing else. Private to this folder.
class FileDecoder {
 public:
  // Throws InputError.
  explicit FileDecoder(std::filesystem::path path);

  // Replaces `frame` with the next one in display order. False at the end.
  bool Decode(AVFrame& frame);

  const AVStream& stream() const { return *stream_; }
  Duration nominal_duration() const;
  double nominal_frame_rate() const;
  int damaged_packet_count() const { return damaged_packet_count_; }

  // Throws InputError. `problem` continues a sentence whose subject is the file.
  [[noreturn]] void Refuse(std::string_view problem) const;

 private:
  void OpenContainer();
  void ChooseStream();
  void OpenCodec();
  void CheckSize(int width, int height) const;
  void CheckDeclaredSizes() const;
  void SendNextPacket();

  std::filesystem::path path_;
  OwnedFile file_;
  FfmpegOwner<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
  OwnedCodec codec_;
  OwnedPacket packet_;
  bool is_photo_ = false;
  bool input_ended_ = false;
  int damaged_packet_count_ = 0;
};

}  // namespace driftless
