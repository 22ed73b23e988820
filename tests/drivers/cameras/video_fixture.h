#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "drivers/cameras/video_reader.h"
#include "tests/support/files.h"

namespace driftless {

struct Footage {
  PictureFormat format;
  std::vector<Frame> frames;
  std::vector<double> times_s;
  int damaged_packet_count = 0;
};

Footage ReadAll(const std::filesystem::path& path, const VideoReaderOptions& options = {});

// Over all three planes. Infinite if the sizes differ.
double MeanDifference(const Frame& a, const Frame& b);

// Matches `count` times that start at zero.
testing::Matcher<std::vector<double>> TicksAt(double frame_rate, int count);

// Makes its files with the ffmpeg command.
class VideoFixture : public testing::Test {
 protected:
  // Ten frames of a 96x64 pattern at 25 a second.
  static constexpr const char* kPattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=0.4 ";

  // `arguments` are split at spaces. A word that starts with @ names a file in the scratch folder.
  std::filesystem::path Ffmpeg(const std::string& arguments, const std::string& output_name) const;

  // Black but for its left half. Padding makes it long enough for FFmpeg's probe.
  std::string Jpeg(int level, ImageSize size = {64, 48}) const;
  static int LevelOf(const std::optional<FrameView>& frame) { return frame.value().planes[0].data[0]; }

  ScratchFolder scratch_;
};

}  // namespace driftless
