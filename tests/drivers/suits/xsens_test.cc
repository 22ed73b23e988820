#include "drivers/suits/xsens.h"

#include <bit>

#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless::xsens {
namespace {

using Eigen::Vector3d;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::size_t kSampleAt = 6, kPartAt = 10, kItemsAt = 11, kTimeAt = 12, kCharacterAt = 16, kPropsAt = 18,
                      kSizeAt = 22;

std::string Word(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::uint32_t WordAt(const std::string& bytes, std::size_t at) {
  std::uint32_t value = 0;
  for (const unsigned char byte : bytes.substr(at, 4)) value = value << 8 | byte;
  return value;
}

std::vector<float> FloatsAt(const std::string& bytes, std::size_t at, std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = std::bit_cast<float>(WordAt(bytes, at + 4 * i));
  return values;
}

auto AreNear(const std::vector<float>& values) { return testing::Pointwise(testing::FloatNear(2e-4F), values); }

std::string Patched(std::string message, std::size_t at, const std::string& bytes) {
  return message.replace(at, bytes.size(), bytes);
}

std::string Repacked(const std::string& message, const std::string& payload, int items, int part = 0x80) {
  const std::string header =
      Patched(message.substr(0, kSizeAt), kPartAt, {static_cast<char>(part), static_cast<char>(items)});
  return header + Word(payload.size()).substr(2) + payload;
}

std::string WithOldHeader(const std::string& message) { return Patched(message, 17, std::string(7, '\0')); }

ActorPose BareActor(double scale = 1) { return SampleActor(1, SampleRig(scale, /*has_fingers=*/false)); }

// 12, 13, 13, then 25 if there is a time code, and the pose.
Messages Sent(const ActorPose& actor, const std::string& pose = "quaternion") {
  const auto encoder = MakeEncoder({.settings = {{"pose", pose}}});
  Messages messages;
  encoder->Describe(actor, messages);
  encoder->Encode(actor, messages);
  return messages;
}

Decoded Received(const Messages& messages, Transport transport = Transport::kUdp) {
  const auto decoder = MakeDecoder({.transport = transport});
  Decoded decoded;
  for (const std::string& message : messages) decoder->Decode(message, decoded);
  return decoded;
}

std::string Capture(const std::string& type) { return ReadBytes(SharedPath("captures/xsens/mxtp" + type + ".bin")); }

TEST(XsensCaptureTest, HoldTheirKnownValues) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/xsens");
  const Decoded decoded = Received({Capture("12"), Capture("13"), Capture("02"), Capture("01")});
  EXPECT_THAT(decoded.faults, IsEmpty());
  ASSERT_EQ(decoded.poses.size(), 1);
  const ActorPose& actor = decoded.poses[0];
  EXPECT_EQ(actor.name, "Factory");
  EXPECT_EQ(actor.stamp.value, 27.837);
  EXPECT_EQ(actor.stamp.wraps_at, 4294967.296);
  EXPECT_THAT(WorldFromJoint(actor, "Pelvis"),
              IsPlacedAs(Rigid3d{Eigen::Quaterniond(0.9890, -0.0729, -0.1288, -0.0047), {0.4107, 1.0483, 0.0690}}));
  EXPECT_THAT(WorldFromJoint(actor, "LeftHand"),
              IsPlacedAs(Rigid3d{Eigen::Quaterniond(0.6942, -0.2441, -0.6037, -0.3067), {0.5846, 1.1692, 0.4718}}));
  // L5 is upright above the pelvis, where type 13 has it 12 mm behind.
  EXPECT_THAT(RestPosition(*actor.rig, Role::kHips), IsWithin(2e-4, Vector3d(0, 1.0521, 0)));
  EXPECT_THAT(RestPosition(*actor.rig, Role::kLeftHand), IsWithin(0.002, Vector3d(0.8244, 1.6097, 0)));
  EXPECT_THAT(RestPosition(*actor.rig, Role::kRightToes), IsWithin(2e-4, Vector3d(-0.0924, 0.0205, 0.2009)));
  EXPECT_NEAR(actor.rig->height_m, 1.99, 0.01);
}

TEST(XsensCaptureTest, EulerAndQuaternionAgreeWithoutTheScale) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/xsens");
  const ActorPose euler = Received({Capture("01")}).poses.at(0);
  const ActorPose quaternion = Received({Capture("02")}).poses.at(0);
  for (const Joint& joint : Layout(false).joints) {
    const Rigid3d error = WorldFromJoint(euler, joint.name).Inverse() * WorldFromJoint(quaternion, joint.name);
    EXPECT_LT(error.translation.norm(), 1e-6);
    EXPECT_LT(ToDegrees(Eigen::AngleAxisd(error.rotation).angle()), 0.001);
  }
  EXPECT_NEAR(euler.rig->height_m, 1.99, 0.01);
  const std::string resent = Sent(quaternion, "euler").back();
  EXPECT_THAT(FloatsAt(resent, 24 + 13 * 28 + 16, 3),
              testing::Pointwise(testing::FloatNear(0.002F), {61.862F, -64.031F, -126.692F}));
}

TEST(XsensEncoderTest, WritesAPoseAsComputedByHand) {
  // At (1, 0.9, 2) and turned to face +X, with the left forearm raised.
  ActorPose actor{.id = 2, .rig = SampleRig(1, false), .stamp = {.value = 1.5}};
  actor.pose = ZeroPose(actor.rig->skeleton);
  actor.pose[0] = {TurnDegrees(90, Vector3d::UnitY()), {1, 0.9, 2}};
  actor.pose[actor.rig->humanoid[Role::kLeftLowerArm]].rotation = TurnDegrees(90, Vector3d::UnitZ());
  const std::string pose = Sent(actor).back();
  ASSERT_EQ(pose.size(), 760);
  EXPECT_EQ(pose.substr(0, 24), std::string("MXTP02\0\0\0\0\x80\x17\0\0\x05\xDC\x02\x17\0\0\0\0\x02\xE0", 24));
  for (std::size_t segment = 0; segment < 23; ++segment) EXPECT_EQ(WordAt(pose, 24 + 32 * segment), segment + 1);
  EXPECT_THAT(FloatsAt(pose, 28, 7), AreNear({2, 1, 0.9, 0.7071, 0, 0, 0.7071}));
  EXPECT_THAT(FloatsAt(pose, 28 + 14 * 32, 7), AreNear({1.54, 0.99, 1.63, 0.5, 0.5, 0.5, 0.5}));
  EXPECT_THAT(FloatsAt(pose, 28 + 10 * 32, 7), AreNear({2.71, 0.99, 1.38, 0.7071, 0, 0, 0.7071}));
}

TEST(XsensEncoderTest, DescribesAnActorAsTheReceiversNeed) {
  ActorPose actor = SampleActor();
  actor.name = "A\nda";
  const Messages messages = Sent(actor);
  ASSERT_EQ(messages.size(), 5);
  for (const std::string& message : messages) EXPECT_EQ(WordAt(message, 20), message.size() - 24);
  const std::string lines = "xmid:00000001\nname:A da\ntimeOffset:0\ncolor:E96417\n";
  EXPECT_EQ(messages[0].substr(24), Word(lines.size()) + lines);
  EXPECT_EQ(messages[1].substr(0, 12), std::string("MXTP13\0\0\0\0\0\0", 12));
  EXPECT_EQ(messages[1].substr(24, 14), Word(63) + Word(6) + "Pelvis");
  EXPECT_THAT(FloatsAt(messages[1], 38, 3), AreNear({0, 0, 0.94}));
  EXPECT_THAT(FloatsAt(messages[1], messages[1].find("LeftToe") + 7, 3), AreNear({0.14, 0.09, 0.02}));
  EXPECT_THAT(messages[1], testing::EndsWith(Word(0)));
  EXPECT_EQ(messages[2][kPartAt], '\x81');
  EXPECT_EQ(messages[2].substr(24), Word(0) + Word(0));
  EXPECT_EQ(messages[3].substr(4, 2) + messages[3].substr(24), "25" + Word(12) + "13:14:15.400");
  EXPECT_EQ(messages[4].size(), 2040);
  EXPECT_EQ(messages[4].substr(17, 3), std::string("\x17\0\x28", 3));
  actor.name = "";
  EXPECT_THAT(Sent(actor)[0], HasSubstr("\nname:Actor1\n"));
}

TEST(XsensEncoderTest, CountsEachActorsSamplesAndNamesWhatItDrops) {
  const auto encoder = MakeEncoder({});
  ActorPose actor = SampleActor();
  std::vector<int> samples;
  for (const int id : {0, 0, 1, 0}) {
    Messages messages;
    actor.id = id;
    encoder->Encode(actor, messages);
    samples.push_back(WordAt(messages.back(), kSampleAt));
  }
  EXPECT_THAT(samples, ElementsAre(0, 1, 0, 2));
  EXPECT_THAT(encoder->Dropped(actor), ElementsAre("the face"));
}

TEST(XsensDecoderTest, ReturnsBodyAndFingersOfEitherType) {
  const ActorPose sent = SampleActor();
  for (const char* type : {"quaternion", "euler"}) {
    const ActorPose actor = Received(Sent(sent, type)).poses.at(0);
    ExpectSameBody(actor, sent);
    EXPECT_THAT(WorldFromJoint(actor, "LeftFirstMC"), IsPlacedAs(WorldFromJoint(sent, "LeftHandThumb1")));
    EXPECT_THAT(WorldFromJoint(actor, "RightFourthMP"), IsPlacedAs(WorldFromJoint(sent, "RightHandRing2")));
    EXPECT_EQ(actor.time_code, (TimeCode{13, 14, 15, 400, 1000}));
    EXPECT_NEAR(actor.rig->skeleton.joints[0].offset.y(), 0.94, 1e-5);
  }
}

TEST(XsensDecoderTest, GivesOnePoseForBothTypesOfASample) {
  const std::string quaternion = Sent(BareActor()).back();
  const std::string euler = Sent(BareActor(), "euler").back();
  const auto next = [](const std::string& message) { return Patched(message, kSampleAt, Word(1)); };
  EXPECT_EQ(Received({euler, next(quaternion), quaternion, next(euler)}).poses.size(), 2);
  EXPECT_EQ(Received({next(quaternion), quaternion, quaternion}).poses.size(), 3) << "playback may loop or pause";
}

TEST(XsensDecoderTest, CarriesALateTimeCodeForward) {
  ActorPose actor = BareActor();
  actor.time_code = {23, 59, 59, 995, 1000};
  const Messages sent = Sent(actor);
  const auto later = [&](int sample, int ms) {
    return Patched(Patched(sent[4], kSampleAt, Word(sample)), kTimeAt, Word(12500 + ms));
  };
  const std::string without_length = Repacked(sent[3], sent[3].substr(28), 1);
  const Decoded decoded = Received({sent[4], without_length, later(1, 8), later(500, 4000)});
  ASSERT_EQ(decoded.poses.size(), 3);
  EXPECT_EQ(decoded.poses[0].time_code, std::nullopt);
  EXPECT_EQ(decoded.poses[1].time_code, (TimeCode{0, 0, 0, 3, 1000}));
  EXPECT_EQ(decoded.poses[2].time_code, std::nullopt);
  EXPECT_THAT(Received({Patched(sent[3], 28, "24")}).faults, ElementsAre(HasSubstr("time code")));
}

TEST(XsensDecoderTest, JoinsPartsInAnyOrder) {
  const std::string whole = Sent(BareActor()).back();
  const std::string first = Repacked(whole, whole.substr(24, 10 * 32), 10, 0);
  const std::string last = Repacked(whole, whole.substr(24 + 10 * 32), 13, 0x81);
  for (const Messages& parts : {Messages{first, last}, Messages{last, first}})
    ExpectSameBody(Received(parts).poses.at(0), BareActor());
  const Decoded mixed = Received({first, Patched(last, kSampleAt, Word(1))});
  EXPECT_THAT(mixed.poses, IsEmpty());
  EXPECT_THAT(mixed.faults, ElementsAre(HasSubstr("missing")));
}

TEST(XsensDecoderTest, FindsFingersAfterPropsWithEitherHeader) {
  const std::string plain = Sent(SampleActor()).back();
  const std::string payload = plain.substr(24).insert(23 * 32, std::string(2 * 32, '\0'));
  const std::string message = Patched(Repacked(plain, payload, 65), kPropsAt, "\x02");
  for (const std::string& variant : {message, WithOldHeader(message)}) {
    EXPECT_THAT(WorldFromJoint(Received({variant}).poses.at(0), "LeftSecondDP"),
                IsPlacedAs(WorldFromJoint(SampleActor(), "LeftHandIndex3")));
  }
}

TEST(XsensDecoderTest, PassesOverObjectsAndOtherTypes) {
  const Messages sent = Sent(BareActor());
  const Decoded decoded = Received({Repacked(sent[4], sent[4].substr(24, 64), 2),
                                    Repacked(sent[1], Word(1) + Word(3) + "Box" + std::string(16, '\0'), 0, 0),
                                    Patched(sent[4], 4, "20"), Patched(sent[4], 4, "05"), Patched(sent[4], 4, "05")});
  EXPECT_THAT(decoded.poses, IsEmpty());
  EXPECT_THAT(decoded.faults, IsEmpty());
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("Quaternion")));
}

TEST(XsensDecoderTest, KeepsCharactersApart) {
  ActorPose other = BareActor(0.9);
  other.id = 3;
  other.name = "B:ob";
  Messages messages = Sent(BareActor());
  for (const std::string& message : Sent(other)) messages.push_back(message);
  messages.push_back(messages[4]);
  ASSERT_EQ(messages[5][kCharacterAt], 3);
  const std::vector<ActorPose> poses = Received(messages).poses;
  ASSERT_EQ(poses.size(), 3);
  EXPECT_EQ(poses[1].id, 3);
  EXPECT_EQ(poses[1].name, "B:ob");
  EXPECT_NEAR(poses[1].rig->height_m / poses[0].rig->height_m, 0.9, 1e-4);
  EXPECT_EQ(poses[2].name, "Ada");
  EXPECT_EQ(poses[2].rig, poses[0].rig);
}

TEST(XsensDecoderTest, RebuildsForAnotherNameScaleOrItemCountOnly) {
  ActorPose renamed = BareActor(0.9);
  renamed.name = "Bob";
  const auto growth_after = [](const Messages& more) {
    Messages messages = {Sent(BareActor())[0], Sent(BareActor())[4]};
    messages.insert(messages.end(), more.begin(), more.end());
    const std::vector<ActorPose> poses = Received(messages).poses;
    return poses.at(1).rig == poses[0].rig ? 0 : poses[1].rig->height_m / poses[0].rig->height_m;
  };
  EXPECT_EQ(growth_after(Sent(BareActor())), 0);
  EXPECT_EQ(growth_after({Sent(renamed)[4]}), 0);
  EXPECT_NEAR(growth_after({Sent(renamed)[0], Sent(renamed)[4]}), 0.9, 0.002);
  EXPECT_NEAR(growth_after({Sent(renamed)[1], Sent(renamed)[4]}), 0.9, 0.002);
  EXPECT_NEAR(growth_after({Sent(SampleActor())[4]}), 1, 0.002);
}

TEST(XsensDecoderTest, RefusesDamagedPoses) {
  const std::string pose = Sent(BareActor()).back();
  for (const auto& [message, clause] : std::vector<std::pair<std::string, std::string>>{
           {pose.substr(0, 20), "cut short"},
           {pose.substr(0, 700), "as long as"},
           {Patched(pose, 0, "N"), "MXTP"},
           {Patched(pose, kItemsAt, "\x18"), "number of segments"},
           {Patched(pose, 24, Word(2)), "out of order"},
           {Patched(pose, 28, Word(0x7FC00000)), "not finite"},
           {Patched(pose, 40, std::string(16, '\0')), "zero"},
           {Repacked(pose, pose.substr(24) + pose.substr(24), 46), "46 segments"}}) {
    const Decoded decoded = Received({message, pose});
    EXPECT_THAT(decoded.faults, ElementsAre(HasSubstr(clause)));
    EXPECT_EQ(decoded.poses.size(), 1);
  }
}

TEST(XsensDecoderTest, FindsItsWayBackIntoATcpStream) {
  const Messages sent = Sent(BareActor());
  std::string stream = "MXnoise, and more of it than a header has";
  for (const std::string& message : sent) stream += WithOldHeader(message);
  stream += sent[4].substr(0, 100) + sent[4] + Patched(sent[4], kSizeAt, "\xFF\xFF") + sent[4];
  for (const std::size_t size : {1, 7, 1000, 100000}) {
    Messages pieces;
    for (std::size_t at = 0; at < stream.size(); at += size) pieces.push_back(stream.substr(at, size));
    const Decoded decoded = Received(pieces, Transport::kTcp);
    EXPECT_EQ(decoded.faults.size(), 3) << size;
    ASSERT_EQ(decoded.poses.size(), 3) << size;
    EXPECT_EQ(decoded.poses[0].name, "Ada");
    EXPECT_TRUE(decoded.poses[0].time_code);
    ExpectSameBody(decoded.poses[2], BareActor());
  }
}

}  // namespace
}  // namespace driftless::xsens
