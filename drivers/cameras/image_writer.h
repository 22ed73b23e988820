#pragma once

#include <filesystem>
#include <string>

#include "base/frame_view.h"
#include "base/output_file.h"

namespace driftless {

// Throws UsageError unless the name ends in .png, .jpg or .jpeg, in either case.
void CheckImageName(const std::filesystem::path& path);

// Fills the temporary file of `file` with the PNG or JPEG that its extension names. The caller commits it.
// Throws InputError.
void WriteImage(const FrameView& picture, OutputFile& file);

enum class ImageCodec { kPng, kJpeg };

// The bytes of such a file, with the picture flipped left to right if `mirrored`. Throws InputError.
std::string EncodeImage(const FrameView& picture, ImageCodec codec, bool mirrored = false);

// A small JPEG of the picture at `size`, good enough to watch. Throws InputError.
std::string EncodePreview(const FrameView& picture, ImageSize size);

// The picture, scaled to `size`, as a "data:" URL that a web page can embed. Throws InputError.
std::string JpegDataUrl(const FrameView& picture, ImageSize size);

}  // namespace driftless
