#include "base/bytes.h"
#include "formats/import/suit_file.h"
#include "motion/rig/rigged_clip.h"
#include "tests/drivers/suits/harness.h"
#include "tests/drivers/suits/loopback.h"
#include "tests/support/files.h"

namespace driftless::harness::mocopi_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Dialect& Mocopi() {
  static const Dialect mocopi = DialectOf("mocopi");
  return mocopi;
}

std::string Box(const std::string& name, const std::string& payload) {
  std::string length;
  LittleEndianWriter(length).Write<std::uint32_t>(payload.size());
  return length + name + payload;
}

// Changes the byte at `offset` in the first box of this name.
std::string WithByte(std::string message, const char* name, int offset, char byte) {
  message.at(message.find(name) + 4 + offset) = byte;
  return message;
}

TEST(MocopiCaptures, RestPose) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/mocopi");
  const std::string skeleton = ReadBytes(SharedPath("captures/mocopi/sample_skdf.bin"));
  const std::string frame = ReadBytes(SharedPath("captures/mocopi/sample_fram.bin"));
  for (const Messages& datagrams : {Messages{skeleton, frame}, Messages{frame}}) {
    const ActorPose actor = Mocopi().DecodeOne(datagrams);
    ASSERT_EQ(actor.pose.size(), 27U);
    EXPECT_THAT(actor.pose[0], IsAtCm(0, 93.293, 0));
    EXPECT_THAT(actor.pose[13], IsAtCm(29.208, 0.060, 0.137));
    EXPECT_EQ(actor.rig->skeleton.joints[13].parent, 12);
    EXPECT_EQ(actor.rig->humanoid[Role::kLeftLowerArm], 13);
    EXPECT_NEAR(actor.rig->height_m, 1.72, 0.01);
    for (int bone = 0; bone < 27; ++bone) {
      EXPECT_THAT(actor.pose[bone], IsPlacedAs(Rigid3d{.translation = actor.rig->skeleton.joints[bone].offset}));
    }
    EXPECT_NEAR(actor.stamp.value, 1703810998.55135, 1e-5);
    EXPECT_FALSE(actor.time_code);

    // The encoder's boxes lie where the real ones do.
    const Messages ours = Mocopi().Encode(actor);
    EXPECT_EQ(ours[0].size(), 1821U);
    EXPECT_EQ(ours[1].size(), 1591U);
    EXPECT_EQ(ours[0].substr(0, 59), skeleton.substr(0, 59));
    EXPECT_EQ(ours[1].substr(67, 34), frame.substr(67, 34));
  }
  const Decoded late_skeleton = Mocopi().Decode({frame, skeleton, frame});
  EXPECT_EQ(late_skeleton.poses.at(0).rig, late_skeleton.poses.at(1).rig);
}

TEST(MocopiCaptures, ARecordingSurvivesTheStream) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/mocopi");
  const SuitRecording recording = LoadSuitRecording(SharedPath("captures/mocopi/jump.bvh"));
  const RiggedClip clip(recording);
  ActorPose sent{.rig = clip.rig()};
  clip.GetPose(100, sent.pose);
  const ActorPose actor = Mocopi().DecodeOne(Mocopi().Encode(sent));
  EXPECT_THAT(actor.pose[0], IsAtCm(-0.443225, 93.2778, 1.90871));
  EXPECT_THAT(WorldFromJoint(actor, "head"), IsAtCm(-0.12, 158.55, 2.47));
  EXPECT_THAT(WorldFromJoint(actor, "l_hand"), IsAtCm(16.65, 85.49, 3.54));
  EXPECT_TRUE(
      std::ranges::equal(actor.rig->skeleton.joints, recording.clip.skeleton().joints, {}, &Joint::name, &Joint::name));
}

TEST(Mocopi, TakesTheBestStampAndSkipsUnknownBoxes) {
  ActorPose sent = SampleActor();
  sent.stamp.value = 20000.0001;
  std::string frame = Box("xtra", "") + Mocopi().Encode(sent).back();
  std::ranges::rotate(frame.begin(), frame.begin() + 8, frame.begin() + 8 + 43);  // It now follows `head`.
  EXPECT_EQ(Mocopi().DecodeOne({frame}).stamp.value, 20000.0001);
  frame = ReplaceAll(frame, "uttm", "xxxx");
  EXPECT_EQ(Mocopi().DecodeOne({frame}).stamp.value, 20000);
  frame = ReplaceAll(frame, "time", "xxxx");
  EXPECT_EQ(Mocopi().DecodeOne({frame}).stamp.unit, SenderStamp::Unit::kFrames);
  EXPECT_EQ(Mocopi().DecodeOne({frame}).stamp.value, 1);
  EXPECT_EQ(Mocopi().DecodeOne({ReplaceAll(frame, "fnum", "xxxx")}).stamp.unit, SenderStamp::Unit::kNone);
}

TEST(Mocopi, PassesTimeCodeOrSaysWhyNot) {
  ActorPose sent = SampleActor();
  sent.time_code->drops_frames = true;
  const std::string frame = Mocopi().Encode(sent).back();
  EXPECT_EQ(frame.size(), 1605U);
  EXPECT_THAT(frame, HasSubstr("tmcd\x0D\x0E\x0F\x0C\x1E\x01"));
  EXPECT_EQ(Mocopi().DecodeOne({frame}).time_code, sent.time_code);

  const std::string too_late = WithByte(frame, "tmcd", 1, 60);
  const Decoded decoded = Mocopi().Decode({too_late, too_late});
  EXPECT_FALSE(decoded.poses.at(1).time_code);
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("time code")));

  sent.time_code->frame_rate = 1000;
  EXPECT_THAT(Mocopi().protocol->make_encoder({})->Dropped(sent), testing::Contains("the time code"));
}

TEST(Mocopi, FindsTheRateOfATimeCodeThatGivesNone) {
  ActorPose sent = SampleActor();
  for (const int rate : {24, 25, 30, 50, 60}) {
    const TimeCode start{10, 59, 59, rate - 3, rate};
    Messages frames;
    for (int frame = 0; frame < 6; ++frame) {
      sent.time_code = TimeCodeAfter(start, 1.0 * frame / rate);
      frames.push_back(WithByte(Mocopi().Encode(sent).back(), "tmcd", 4, 0));
    }
    const Decoded decoded = ReceiveOverLoopback("mocopi", frames);
    EXPECT_EQ(decoded.poses.at(0).time_code, (TimeCode{10, 59, 59, rate - 3, 60}));
    EXPECT_EQ(decoded.poses.at(5).time_code, (TimeCode{11, 0, 0, 2, rate}));
    EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("no frame rate")));
  }
  sent.time_code = TimeCode();
  const Decoded blank = Mocopi().Decode(Mocopi().Encode(sent));
  EXPECT_FALSE(blank.poses.at(0).time_code);
  EXPECT_THAT(blank.notes, IsEmpty());
}

TEST(Mocopi, TakesANewSkeletonAtOnce) {
  Messages datagrams = Mocopi().Encode(SampleActor());
  for (const std::string& datagram : Mocopi().Encode(SampleActor(1, SampleRig(0.9)))) datagrams.push_back(datagram);
  const Decoded decoded = Mocopi().Decode(datagrams);
  EXPECT_NEAR(decoded.poses.at(1).rig->height_m / decoded.poses.at(0).rig->height_m, 0.9, 1e-3);
}

TEST(Mocopi, NamesWhatItRefuses) {
  const Messages good = Mocopi().Encode(SampleActor());
  const std::string head = good[1].substr(0, 43);
  std::string nested;
  for (int depth = 0; depth < 5000; ++depth) nested = Box("fram", nested);
  EXPECT_THAT(
      Mocopi()
          .Decode({WithByte(good[1], "vrsn", 0, 2), WithByte(good[1], "ftyp", 0, 'p'), WithByte(good[1], "bnid", 0, 1),
                   WithByte(good[1], "bnid", 0, 99), WithByte(good[0], "pbid", 0, 5), head + nested, head,
                   good[1].substr(0, 1500)})
          .faults,
      ElementsAre(HasSubstr("version 2"), HasSubstr("not in mocopi's format"), HasSubstr("26 of"), HasSubstr("26 of"),
                  HasSubstr("parent"), HasSubstr("btrs"), HasSubstr("neither"), HasSubstr("cut short")));
  EXPECT_THAT(Mocopi().Decode({head + Box("sndt", Box("snnm", "hip"))}).faults, IsEmpty());
}

}  // namespace
}  // namespace driftless::harness::mocopi_test
