// Where pictures come from. Private to this folder.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "drivers/cameras/ffmpeg.h"

namespace driftless {

// An open container.
struct Input {
  // Throws InputError. `problem` continues a sentence that starts with `subject`.
  [[noreturn]] void Refuse(std::string_view problem) const;

  // Takes over `unopened`, and returns FFmpeg's status. Without `format`, the content decides.
  int Open(AVFormatContext* unopened, const std::string& url, const AVInputFormat* format,
           const std::map<std::string, std::string>& options);

  std::string subject;  // "The file a.mp4".
  bool is_photo = false;
  bool is_live = false;
  OwnedFile file;  // Where the container does not open its own.
  FfmpegOwner<AVFormatContext, avformat_close_input> container;
};

// A local file, and nothing that it refers to. Throws InputError.
Input OpenFileInput(const std::filesystem::path& path);

}  // namespace driftless
