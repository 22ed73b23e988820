// The parts of a browser's camera that need no browser. tests/browser/phone.spec.js has the whole.

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "base/bytes.h"
#include "server/console/phone/pairings.h"
#include "server/console/phone/picture_inlet.h"
#include "tests/support/files.h"

namespace driftless::console {
namespace {

using namespace std::literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kJpegBytes = "\xFF\xD8 picture", kH264Bytes = "\0\0\0\1\x65 picture"sv;
constexpr ServerTime kNow(1h);

std::string BatchOf(const std::vector<SentPicture>& pictures) {
  std::string batch;
  LittleEndianWriter writer(batch);
  for (const SentPicture& picture : pictures) {
    writer.Write<std::uint32_t>(picture.number);
    writer.Write<std::int64_t>(picture.captured.time_since_epoch() / 1us);
    writer.Write<std::uint32_t>(picture.bytes.size());
    writer.Append(picture.bytes);
  }
  return batch;
}

SentPicture Taken(std::uint32_t number, Duration ago) { return {number, kNow - ago, VideoCodec::kH264, kH264Bytes}; }

std::vector<SentPicture> RandomPictures(std::mt19937& random) {
  std::vector<SentPicture> pictures(random() % 6);
  for (SentPicture& picture : pictures) {
    picture = Taken(random(), random() % 3'000'000 * 1us);
    if (random() % 2 == 0) picture = {picture.number, picture.captured, VideoCodec::kJpeg, kJpegBytes};
    picture.bytes.remove_suffix(random() % 8);
  }
  return pictures;
}

TEST(PictureBatch, GivesBackWhatWasSent) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::vector<SentPicture> pictures = RandomPictures(random);
    ASSERT_TRUE(ParsePictureBatch(BatchOf(pictures)) == pictures) << round;
  }
}

TEST(PictureBatch, IsRefusedPastItsLimits) {
  std::vector<SentPicture> pictures(kMostBatchPictures, Taken(0, 0s));
  EXPECT_EQ(ParsePictureBatch(BatchOf(pictures)).size(), kMostBatchPictures);
  pictures.push_back(Taken(0, 0s));
  EXPECT_THAT([&] { ParsePictureBatch(BatchOf(pictures)); }, ThrowsMessage<InputError>(HasSubstr("over 64 pictures")));
  std::string jpeg(kJpegBytes);
  jpeg.resize(kMostBatchBytes - 16);
  EXPECT_EQ(ParsePictureBatch(BatchOf({{.bytes = jpeg}})).size(), 1);
  jpeg += ' ';
  EXPECT_THAT([&] { ParsePictureBatch(BatchOf({{.bytes = jpeg}})); }, ThrowsMessage<InputError>(HasSubstr("bytes")));
}

class PictureInletTest : public testing::Test {
 protected:
  std::vector<bool> Gaps() const {
    std::vector<bool> gaps;
    std::ranges::transform(pushed_, std::back_inserter(gaps), &PushedVideo::Packet::follows_gap);
    return gaps;
  }

  bool is_read_ = true;
  std::vector<PushedVideo::Packet> pushed_;
  PictureInlet inlet_{[this](PushedVideo::Packet packet) {
    pushed_.push_back(std::move(packet));
    return is_read_;
  }};
};

TEST_F(PictureInletTest, PassesOnPicturesWithTheirOwnTimes) {
  EXPECT_FALSE(inlet_.Take(BatchOf({Taken(0xFFFFFFFF, 90ms), Taken(0, 60ms)}), kNow));
  EXPECT_FALSE(inlet_.Take(BatchOf({Taken(1, 30ms), Taken(3, 10ms)}), kNow));
  EXPECT_THAT(Gaps(), ElementsAre(true, false, false, true));
  EXPECT_EQ(pushed_[1].captured, kNow - 60ms);
  EXPECT_EQ(pushed_[1].bytes, kH264Bytes);
}

TEST_F(PictureInletTest, CountsUntimelyPicturesAndAsksForAKeyframe) {
  EXPECT_TRUE(inlet_.Take(BatchOf({Taken(1, 3s)}), kNow));
  EXPECT_FALSE(inlet_.Take(BatchOf({Taken(3, 50ms)}), kNow));
  EXPECT_TRUE(inlet_.Take(BatchOf({Taken(2, 80ms)}), kNow));
  EXPECT_TRUE(inlet_.Take(BatchOf({Taken(4, -1min)}), kNow));
  EXPECT_FALSE(inlet_.Take(BatchOf({Taken(5, 10ms)}), kNow));
  EXPECT_THAT(Gaps(), ElementsAre(true, true));
  EXPECT_EQ(inlet_.counts().untimely, 3);
  is_read_ = false;
  EXPECT_TRUE(inlet_.Take(BatchOf({Taken(6, 5ms)}), kNow));
  EXPECT_EQ(inlet_.counts().unused, 1);
}

TEST_F(PictureInletTest, ASpoiltBatchIsCountedOrGivesTimelyPicturesInOrder) {
  std::mt19937 random(2);
  long refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string batch = BatchOf(RandomPictures(random)) + BatchOf({Taken(round, 0s)});
    for (unsigned flips = random() % 3; flips > 0; --flips)
      batch[random() % batch.size()] = static_cast<char>(random());
    if (random() % 4 == 0) batch.resize(random() % batch.size());
    const std::size_t before = pushed_.size();
    try {
      inlet_.Take(batch, kNow);
    } catch (const UsageError&) {
      ++refused;
      ASSERT_EQ(pushed_.size(), before);
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_EQ(inlet_.counts().bad_batches, refused);
  ASSERT_FALSE(pushed_.empty());
  EXPECT_TRUE(std::ranges::is_sorted(pushed_, {}, &PushedVideo::Packet::captured));
  EXPECT_GE(pushed_.front().captured, kNow - PictureInlet::kOldest);
  EXPECT_LE(pushed_.back().captured, kNow + PictureInlet::kFurthestAhead);
}

class PairingsTest : public testing::Test {
 protected:
  Pairings Open(const std::string& name = "studio.pairings") {
    return {folder_ / name, [this](const std::string& sentence) { warnings_.push_back(sentence); }};
  }
  static std::string NewCode(Pairings& pairings, int camera) {
    pairings.MakeCode(camera, kNow);
    return pairings.CodeOf(camera, kNow).value().text;
  }
  static std::string Pair(Pairings& pairings, int camera) {
    return pairings.Redeem(NewCode(pairings, camera), kNow).value().credential;
  }

  ScratchFolder folder_;
  std::vector<std::string> warnings_;
};

TEST_F(PairingsTest, ACodePairsOnceWithItsOwnCamera) {
  Pairings pairings = Open();
  const std::string code = NewCode(pairings, 2);
  EXPECT_EQ(code.size(), 32);
  EXPECT_FALSE(pairings.Redeem("", kNow));
  EXPECT_FALSE(pairings.CameraOf(code));
  const std::string credential = pairings.Redeem(code, kNow).value().credential;
  EXPECT_EQ(pairings.CameraOf(credential), 2);
  EXPECT_FALSE(pairings.Redeem(code, kNow));
  EXPECT_FALSE(pairings.Redeem(credential, kNow));
  EXPECT_FALSE(pairings.CodeOf(2, kNow));
}

TEST_F(PairingsTest, ACodeEndsWithItsTimeOrTheNextOne) {
  Pairings pairings = Open();
  const std::string first = NewCode(pairings, 0), second = NewCode(pairings, 0);
  EXPECT_FALSE(pairings.Redeem(first, kNow));
  EXPECT_FALSE(pairings.CodeOf(0, kNow + 10min));
  EXPECT_FALSE(pairings.Redeem(second, kNow + 10min));
  EXPECT_TRUE(pairings.Redeem(second, kNow + 9min));
}

TEST_F(PairingsTest, PairingsAndTheirEndsOutlastARestart) {
  Pairings pairings = Open();
  const std::string kept = Pair(pairings, 0), voided = Pair(pairings, 1);
  pairings.MakeCode(1, kNow);
  EXPECT_FALSE(pairings.CameraOf(voided));
  EXPECT_EQ(Open().CameraOf(kept), 0);
  EXPECT_FALSE(Open().CameraOf(voided));
  std::string line;
  std::getline(std::ifstream(folder_ / "studio.pairings"), line);
  EXPECT_THAT(line, testing::Not(HasSubstr(kept)));
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(PairingsTest, PairingWorksWithADamagedFileOrNone) {
  folder_.Write("studio.pairings", "0 12ab\n\xFF\xFF");
  EXPECT_FALSE(Open().is_paired(0));
  Pairings pairings = Open("missing/studio.pairings");
  EXPECT_EQ(pairings.CameraOf(Pair(pairings, 0)), 0);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("only until the server stops")));
}

}  // namespace
}  // namespace driftless::console
