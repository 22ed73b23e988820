#include "drivers/cameras/video_reader.h"

#include <algorithm>
#include <random>

#include "base/error.h"
#include "drivers/cameras/read_ahead.h"
#include "tests/drivers/cameras/video_fixture.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class VideoReaderTest : public VideoFixture {
 protected:
  std::filesystem::path Pattern(const std::string& arguments, const std::string& name) const {
    return Ffmpeg(kPattern + arguments, name);
  }

  static void ExpectRefused(const std::filesystem::path& path, const char* cause) {
    EXPECT_THAT([&] { ReadAll(path); },
                testing::ThrowsMessage<InputError>(AllOf(HasSubstr(path.string()), HasSubstr(cause))));
  }
};

TEST_F(VideoReaderTest, ReportsTheContainersClaims) {
  const VideoReader reader(Pattern("", "a.mp4"));
  EXPECT_EQ(reader.format(), (PictureFormat{{96, 64}, {ColorMatrix::kBt601, false}}));
  EXPECT_EQ(reader.nominal_frame_rate(), 25);
  EXPECT_EQ(reader.nominal_duration(), std::chrono::milliseconds(400));
}

TEST_F(VideoReaderTest, ReadingAheadGivesTheSameFramesAndCanBeGivenUp) {
  const std::filesystem::path path = Pattern("-c:v libx264 -vf fps=200", "a.mp4");
  VideoReader reader(path);
  ReadAhead ahead(std::make_unique<VideoReader>(path));
  const ReadAhead unread(std::make_unique<VideoReader>(path));
  int count = 0;
  for (; const std::optional<FrameView> expected = reader.Next(); ++count) {
    const FrameView frame = ahead.Next().value();
    EXPECT_EQ(frame.time, expected->time);
    EXPECT_EQ(Frame(frame).plane(0), Frame(*expected).plane(0));
  }
  EXPECT_EQ(count, 80);
  EXPECT_FALSE(ahead.Next());
  EXPECT_FALSE(ahead.Next());
}

TEST_F(VideoReaderTest, EveryContainerStartsAtZero) {
  for (const char* name : {"a.mp4", "a.mkv", "a.ts", "a.flv"}) {
    const Footage footage = ReadAll(Pattern("-c:v libx264 -output_ts_offset 7", name));
    EXPECT_THAT(footage.times_s, TicksAt(25, 10)) << name;
    EXPECT_EQ(footage.damaged_packet_count, 0) << name;
  }
}

TEST_F(VideoReaderTest, StreamsWithoutTimestampsRunAtTheirOwnRate) {
  for (const char* name : {"a.h264", "a.avi"}) {
    EXPECT_THAT(ReadAll(Pattern("-c:v libx264 -vf fps=50", name)).times_s, TicksAt(50, 20)) << name;
  }
}

TEST_F(VideoReaderTest, VariableRateKeepsItsTimestamps) {
  for (const char* name : {"a.mkv", "a.mov"}) {
    const auto path = Pattern("-vf select=lt(n\\,3)+eq(n\\,5)+eq(n\\,9) -vsync vfr -c:v libx264 -bf 0", name);
    EXPECT_THAT(ReadAll(path).times_s, testing::ElementsAre(0, 0.04, 0.08, 0.2, 0.36)) << name;
  }
}

TEST_F(VideoReaderTest, AnEditListHidesTheFramesBeforeIt) {
  const Footage whole = ReadAll(Pattern("", "whole.mp4"));
  const Footage trimmed = ReadAll(Ffmpeg("-ss 0.16 -i @whole.mp4 -c copy", "trimmed.mp4"));
  ASSERT_THAT(trimmed.times_s, TicksAt(25, 6));
  EXPECT_EQ(MeanDifference(trimmed.frames[0], whole.frames[4]), 0);
}

TEST_F(VideoReaderTest, ReadsAPhonesEditList) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes/real-walk");
  EXPECT_THAT(ReadAll(SharedPath("takes/real-walk/video.mp4")).times_s, TicksAt(60, 75));
}

TEST_F(VideoReaderTest, FramesKeepTheFirstSizeWhenTheStreamChangesIt) {
  const std::string joined = ReadBytes(Pattern("-c:v libx264 -qp 5", "small.ts")) +
                             ReadBytes(Pattern("-c:v libx264 -qp 5 -s 192x128", "large.ts"));
  const Footage footage = ReadAll(scratch_.Write("joined.ts", joined));
  ASSERT_THAT(footage.times_s, TicksAt(25, 20));
  EXPECT_LT(MeanDifference(footage.frames[13], footage.frames[3]), 4);
}

TEST_F(VideoReaderTest, PassesOverSoundAndCoverArt) {
  Ffmpeg("-f lavfi -i color=s=200x200 -frames:v 1", "cover.png");
  const std::string inputs = "-f lavfi -i sine=d=1 -i @cover.png ";
  const std::string cover = "-map 0 -map 1 -c:v:0 copy -disposition:v:0 attached_pic";
  const Footage footage = ReadAll(Ffmpeg(inputs + kPattern + cover + " -map 2", "film.mp4"));
  EXPECT_EQ(footage.format.size, (ImageSize{96, 64}));
  EXPECT_THAT(footage.times_s, TicksAt(25, 10));
  ExpectRefused(Ffmpeg(inputs + cover, "song.mp4"), "no video track");
}

TEST_F(VideoReaderTest, APhotoIsOneFrameEvenWithAPreviewAppended) {
  const std::string photo = ReadBytes(Pattern("-frames:v 1", "photo.jpg"));
  const std::string preview = ReadBytes(Pattern("-frames:v 1 -s 48x32", "preview.jpg"));
  const Footage footage = ReadAll(scratch_.Write("IMG.JPG", photo + preview));
  EXPECT_EQ(footage.format.size, (ImageSize{96, 64}));
  EXPECT_THAT(footage.times_s, testing::ElementsAre(0));
}

TEST_F(VideoReaderTest, ANameIsOnlyAName) {
  const std::string video = ReadBytes(Pattern("", "a.mp4")), photo = ReadBytes(Pattern("-frames:v 1", "shot1.jpg"));
  const auto previous_folder = std::filesystem::current_path();
  std::filesystem::current_path(scratch_.path());
  for (const char* name : {"12:30:05.mp4", "concat:a.mp4|a.mp4", "pipe:0", "-", "100% ü?.mp4", "misnamed.jpg.txt"}) {
    scratch_.Write(name, video);
    EXPECT_EQ(ReadAll(name).frames.size(), 10) << name;
  }
  ExpectRefused("file:a.mp4", "cannot be read");
  ExpectRefused("shot%d.jpg", "cannot be read");
  scratch_.Write("shot2.jpg", photo);
  EXPECT_EQ(ReadAll(scratch_.Write("shot%d.jpg", photo)).frames.size(), 1);
  std::filesystem::current_path(previous_folder);
}

TEST_F(VideoReaderTest, PlaylistsAreNotFollowed) {
  const auto part = Pattern("", "part.ts");
  ExpectRefused(scratch_.Write("list.mp4", "ffconcat version 1.0\nfile part.ts\n"), "not a video");
  const std::string playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + part.string() + "\n#EXT-X-ENDLIST\n";
  ExpectRefused(scratch_.Write("list.m3u8", playlist), "not a video");
}

TEST_F(VideoReaderTest, RefusesWhatHoldsNoPicture) {
  ExpectRefused(scratch_ / "none.mp4", "No such file");
  ExpectRefused(scratch_.path(), "Not a regular file");
  ExpectRefused(scratch_.Write("empty.mp4", ""), "not a video");
  ExpectRefused(scratch_.Write("notes.txt", std::string(5000, 'a')), "not a video");
  ExpectRefused(scratch_.Write("notes.jpg", "no picture"), "no picture");
  ExpectRefused(scratch_.Write("cut.mp4", ReadBytes(Pattern("", "a.mp4")).substr(0, 2000)), "cut short");
}

TEST_F(VideoReaderTest, RefusesMoreThan8K) {
  for (const char* name : {"a.mp4", "a.h264", "a.png", "a.jpg"}) {
    ExpectRefused(Pattern("-frames:v 1 -s 8200x16", name), "8200x16, larger than 8K");
  }
  ExpectRefused(scratch_.Write("huge.y4m", "YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n"), "larger than 8K");
  const std::string growing = ReadBytes(Pattern("", "small.h264")) + ReadBytes(scratch_ / "a.h264");
  ExpectRefused(scratch_.Write("growing.h264", growing), "larger than 8K");
  EXPECT_EQ(ReadAll(Pattern("-frames:v 1 -s 16x8192", "tall.mp4")).format.size, (ImageSize{16, 8192}));
}

TEST_F(VideoReaderTest, CountsADamagedPacketQuietlyAndGoesOn) {
  std::string bytes = ReadBytes(Pattern("-c:v mjpeg", "a.avi"));
  std::size_t picture = 0;
  for (int i = 0; i < 4; ++i) picture = bytes.find("\xFF\xD8\xFF", picture + 1);
  std::fill_n(&bytes[picture], 800, '\0');
  testing::internal::CaptureStderr();
  const Footage footage = ReadAll(scratch_.Write("damaged.avi", bytes));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(footage.damaged_packet_count, 1);
  EXPECT_THAT(footage.times_s, testing::ElementsAre(0, 0.04, 0.08, 0.16, 0.2, 0.24, 0.28, 0.32, 0.36));
}

TEST_F(VideoReaderTest, ARecordingCutShortGivesTheFramesItHas) {
  const std::string bytes = ReadBytes(Pattern("-g 1 -movflags faststart", "a.mp4"));
  const Footage footage = ReadAll(scratch_.Write("cut.mp4", bytes.substr(0, bytes.size() * 2 / 3)));
  EXPECT_THAT(footage.frames.size(), AllOf(testing::Ge(4), testing::Le(7)));
  EXPECT_GT(footage.damaged_packet_count, 0);
}

TEST_F(VideoReaderTest, MutatedFilesAreReadInOrderOrRefused) {
  std::mt19937 random(1);
  for (const char* name : {"a.mp4", "a.mkv", "a.ts", "a.avi"}) {
    const std::string original = ReadBytes(Pattern("", name));
    for (int i = 0; i < 50; ++i) {
      std::string bytes = original;
      for (int edit = 0; edit < 20; ++edit) bytes[random() % bytes.size()] = static_cast<char>(random());
      try {
        const std::vector<double> times_s = ReadAll(scratch_.Write(name, bytes)).times_s;
        EXPECT_EQ(times_s.at(0), 0);
        EXPECT_EQ(std::ranges::adjacent_find(times_s, std::greater_equal()), times_s.end());
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), HasSubstr(name));
      }
    }
  }
}

}  // namespace
}  // namespace driftless
