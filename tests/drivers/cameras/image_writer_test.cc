#include "drivers/cameras/image_writer.h"

#include <algorithm>

#include "base/error.h"
#include "tests/drivers/cameras/video_fixture.h"

namespace driftless {
namespace {

class ImageWriterTest : public VideoFixture {
 protected:
  std::filesystem::path Write(const FrameView& picture, const std::string& name) const {
    OutputFile file(scratch_ / name);
    WriteImage(picture, file);
    file.Commit();
    return file.path();
  }
};

TEST_F(ImageWriterTest, KeepsTheColourOfEveryEncoding) {
  constexpr Rgb kColor{200, 60, 110};
  for (const ColorMatrix matrix : {ColorMatrix::kBt601, ColorMatrix::kBt709, ColorMatrix::kBt2020}) {
    for (const bool full_range : {false, true}) {
      Frame picture({33, 17}, {matrix, full_range});
      for (int plane = 0; plane < 3; ++plane) {
        std::ranges::fill(picture.plane(plane), ToYuv(kColor, {matrix, full_range})[plane]);
      }
      for (const char* name : {"a.png", "a.jpg"}) {
        SCOPED_TRACE(testing::Message() << name << ", matrix " << int(matrix) << ", full range " << full_range);
        const Footage read = ReadAll(Write(picture.view(), name));
        ASSERT_EQ(read.format.size, (ImageSize{33, 17}));
        for (int plane = 0; plane < 3; ++plane) {
          EXPECT_NEAR(read.frames[0].plane(plane).back(), ToYuv(kColor, read.format.encoding)[plane], 1);
        }
      }
    }
  }
}

TEST_F(ImageWriterTest, WritesADecodersPaddedPlanesInTheFormatThatIsNamed) {
  VideoReader reader(Ffmpeg(kPattern + std::string("-vf scale=301:201,gblur=2 -frames:v 1"), "pattern.jpg"));
  const FrameView picture = reader.Next().value();
  for (const auto& [name, start] : {std::pair("a.PNG", "\x89PNG"), {"a.JPG", "\xFF\xD8"}, {"%d.jpeg", "\xFF\xD8"}}) {
    const auto path = Write(picture, name);
    EXPECT_THAT(ReadBytes(path), testing::StartsWith(start));
    EXPECT_LT(MeanDifference(ReadAll(path, {reader.format()}).frames[0], Frame(picture)), 1.5) << name;
  }
  EXPECT_EQ(ReadAll(Write(Frame({1, 1}, {}).view(), "dot.jpg")).format.size, (ImageSize{1, 1}));
}

TEST_F(ImageWriterTest, RefusesOtherNames) {
  for (const char* name : {"a.bmp", "png", "a.png/b", "a.", "a.png,jpg"}) {
    EXPECT_THAT([&] { CheckImageName(name); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(name)));
  }
  EXPECT_THROW(Write(Frame({2, 2}, {}).view(), "a.gif"), UsageError);
}

}  // namespace
}  // namespace driftless
