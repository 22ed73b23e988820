#include "tests/drivers/cameras/video_fixture.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "drivers/cameras/image_writer.h"

namespace driftless {

Footage ReadAll(const std::filesystem::path& path, const VideoReaderOptions& options) {
  VideoReader reader(path, options);
  Footage footage{.format = reader.format()};
  while (const std::optional<FrameView> frame = reader.Next()) {
    EXPECT_EQ((PictureFormat{frame->size(), frame->encoding}), footage.format);
    for (const PlaneView& plane : frame->planes) EXPECT_GE(plane.stride, plane.size.width);
    footage.frames.emplace_back(*frame);
    footage.times_s.push_back(ToSeconds(frame->time.time_since_epoch()));
  }
  EXPECT_FALSE(reader.Next());
  footage.damaged_packet_count = reader.damaged_packet_count();
  return footage;
}

double MeanDifference(const Frame& a, const Frame& b) {
  if (a.view().size() != b.view().size()) return INFINITY;
  double sum = 0, count = 0;
  for (int plane = 0; plane < 3; ++plane) {
    for (std::size_t i = 0; i < a.plane(plane).size(); ++i, ++count) {
      sum += std::abs(a.plane(plane)[i] - b.plane(plane)[i]);
    }
  }
  return sum / count;
}

testing::Matcher<std::vector<double>> TicksAt(double frame_rate, int count) {
  std::vector<double> times_s(count);
  for (int i = 0; i < count; ++i) times_s[i] = i / frame_rate;
  return testing::Pointwise(testing::DoubleNear(1e-3), times_s);
}

std::filesystem::path VideoFixture::Ffmpeg(const std::string& arguments, const std::string& output_name) const {
  std::vector<std::string> command = {"ffmpeg", "-v", "error", "-y"};
  std::istringstream words(arguments);
  for (std::string word; words >> word;) {
    command.push_back(word.starts_with('@') ? (scratch_ / word.substr(1)).string() : word);
  }
  command.push_back(scratch_ / output_name);
  const ProgramRun run = RunProgram(command);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  return scratch_ / output_name;
}

std::string VideoFixture::Jpeg(int level, ImageSize size) const {
  Frame picture(size, {.full_range = true});
  for (int y = 0; y < size.height; ++y) std::fill_n(&picture.plane(0)[y * size.width], size.width / 2, level);
  OutputFile file(scratch_ / "part.jpg");
  WriteImage(picture.view(), file);
  return ReadBytes(file.temporary_path()) + std::string(2048, '\0');
}

}  // namespace driftless
