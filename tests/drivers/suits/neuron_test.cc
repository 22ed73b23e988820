#include <fmt/format.h>

#include <cstring>

#include "drivers/suits/neuron_order.h"
#include "formats/bvh/bvh.h"
#include "formats/import/suit_file.h"
#include "motion/euler.h"
#include "motion/rig/rigged_clip.h"
#include "tests/drivers/suits/harness.h"
#include "tests/drivers/suits/loopback.h"
#include "tests/support/files.h"

namespace driftless::harness::neuron_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Values = std::vector<double>;

const Dialect& Neuron() {
  static const Dialect neuron = DialectOf("neuron");
  return neuron;
}

// Frames are built here from the offsets in Noitom's headers, and not by our encoder.
template <typename T>
void Put(std::string& frame, std::size_t offset, T value) {
  std::memcpy(&frame[offset], &value, sizeof value);
}

std::string Binary(const Values& values, bool is_old = false, std::uint32_t version = 0x01010000) {
  std::string frame(64 + 4 * values.size(), '\0');
  Put<std::uint16_t>(frame, 0, 0xDDFF);
  Put<std::uint32_t>(frame, 2, is_old ? 0x01000002 : version);
  Put<std::uint16_t>(frame, 6, values.size());
  frame[is_old ? 10 : 8] = values.size() >= 354 ? 1 : 0;
  frame[is_old ? 14 : 9] = values.size() == 360 || values.size() == 186 ? 1 : 0;
  Put<std::uint32_t>(frame, is_old ? 18 : 10, 3);
  frame.replace(is_old ? 22 : 14, 6, "Char03");
  if (!is_old) Put<std::uint32_t>(frame, 46, 4000000000);
  Put<std::uint16_t>(frame, 62, 0xEEFF);
  for (std::size_t i = 0; i < values.size(); ++i) Put<float>(frame, 64 + 4 * i, values[i]);
  return frame;
}

std::string Text(const Values& values, std::string_view name = "Char03") {
  return fmt::format("3 {} {:f} ||", name, fmt::join(values, " "));
}

Values WithReference(Values values, const Values& reference = Values(6)) {
  values.insert(values.begin(), reference.begin(), reference.end());
  return values;
}

Values Standing(double hips_cm = 93.02) {
  Values values(180);
  values[1] = hips_cm;
  return values;
}

// Each way to send one line of a BVH file.
std::vector<ActorPose> DecodeEveryWay(const Clip& clip, int frame) {
  const Values line(clip.Values(frame).begin(), clip.Values(frame).end());
  std::vector<ActorPose> actors;
  for (const Values& values : {line, WithReference(line)}) {
    for (const std::string& bytes : {Binary(values), Binary(values, true), Text(values)}) {
      actors.push_back(Neuron().DecodeOne({bytes}));
      EXPECT_EQ(actors.back().id, 3);
      EXPECT_EQ(actors.back().name, "Char03");
    }
  }
  return actors;
}

void ExpectSkeleton(const Skeleton& actual, const Skeleton& in_cm) {
  ASSERT_EQ(actual.joints.size(), in_cm.joints.size());
  for (std::size_t index = 0; index < actual.joints.size(); ++index) {
    const Joint &joint = actual.joints[index], &expected = in_cm.joints[index];
    EXPECT_EQ(joint.name, expected.name);
    EXPECT_EQ(joint.parent, expected.parent) << joint.name;
    EXPECT_THAT(joint.offset * 100, IsWithin(0.01, expected.offset)) << joint.name;
    const Eigen::Vector3d none = Eigen::Vector3d::Zero();
    EXPECT_THAT(joint.end_site.value_or(none) * 100, IsWithin(0.01, expected.end_site.value_or(none))) << joint.name;
  }
}

TEST(NeuronCaptures, WithoutDisplacement) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/neuron");
  const Clip clip = ReadBvh(SharedPath("captures/neuron/axis_neuron_nodisp.bvh"));
  for (const ActorPose& actor : DecodeEveryWay(clip, 100)) {
    EXPECT_THAT(actor.pose[0], IsPlacedAs(Rigid3d{HeadingRotation(ToRadians(8.515331)), {0, 0.93019646, 0}}));
    EXPECT_THAT(WorldFromJoint(actor, "LeftHand"), IsAtCm(37.19, 120.10, 17.39));
    ExpectSkeleton(actor.rig->skeleton, clip.skeleton());
  }
}

TEST(NeuronCaptures, WithDisplacement) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/neuron");
  for (const ActorPose& actor :
       DecodeEveryWay(ReadBvh(SharedPath("captures/neuron/axis_neuron_disp_2frames.bvh")), 1)) {
    EXPECT_THAT(actor.pose[0], IsAtCm(-8.992023, 108.671524, 16.329788));
    EXPECT_THAT(WorldFromJoint(actor, "Head"), IsAtCm(-8.65, 181.97, 16.46));
    EXPECT_THAT(WorldFromJoint(actor, "LeftHand"), IsAtCm(-28.89, 149.10, 34.79));
    EXPECT_THAT(WorldFromJoint(actor, "RightFoot"), IsAtCm(-23.13, 10.72, 18.29));
    EXPECT_EQ(actor.rig->skeleton.joints[10].name, "Spine3");
    EXPECT_NEAR(actor.rig->height_m, 1.987, 0.02);
  }
}

TEST(NeuronCaptures, AxisStudiosSkeleton) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/neuron");
  const Skeleton studio = ReadBvh(SharedPath("captures/neuron/axis_studio_PNS_hierarchy.bvh")).skeleton();
  for (const ActorPose& actor : DecodeEveryWay(StillClip(studio, 1), 0)) ExpectSkeleton(actor.rig->skeleton, studio);
  ExpectSkeleton(Neuron().DecodeOne({Binary(Standing(91.43), false, 0x01010001)}).rig->skeleton, studio);
}

TEST(Neuron, GuessesTheSkeletonAtAnySizeUnlessItIsTold) {
  for (const double scale : {0.6, 1.0, 1.25}) {
    for (const auto& [skeleton, bone] : {std::pair("legacy", "Spine3"), std::pair("studio", "Neck")}) {
      const Messages frame = DialectOf("neuron", {.settings = {{"skeleton", skeleton}, {"format", "string"}}})
                                 .Encode(SampleActor(1, SampleRig(scale)));
      EXPECT_EQ(Neuron().DecodeOne(frame).rig->skeleton.joints[10].name, bone) << scale;
    }
  }
  const Dialect told = DialectOf("neuron", {.settings = {{"skeleton", "studio"}}});
  EXPECT_EQ(told.DecodeOne({Binary(Standing())}).rig->skeleton.joints[11].name, "Neck1");
}

TEST(Neuron, SizesAnAssumedSkeletonByTheHeightOrElseTheHips) {
  EXPECT_NEAR(DialectOf("neuron", {.height_m = 1.5}).DecodeOne({Binary(Standing())}).rig->height_m, 1.5, 1e-6);
  const Decoded tall = Neuron().Decode({Binary(Standing(1.1 * 93.02)), Binary(Standing(140))});
  EXPECT_NEAR(tall.poses.at(1).rig->height_m, 1.1 * 1.7269, 1e-3);
  EXPECT_THAT(tall.notes, ElementsAre(HasSubstr("legacy skeleton is assumed, 1.90 m tall")));

  Values sitting = Standing(93.02 - 41.87);
  for (const int thigh : {1, 4}) {
    sitting[3 + 3 * thigh + 1] = -90;
    sitting[3 + 3 * (thigh + 1) + 1] = 90;
  }
  sitting[1] *= 0.9;
  EXPECT_NEAR(Neuron().DecodeOne({Binary(sitting)}).rig->height_m, 0.9 * 1.7269, 1e-3);
  EXPECT_NEAR(Neuron().DecodeOne({Binary(Standing(250))}).rig->height_m, 1.7269, 1e-3);
}

TEST(Neuron, HangsTheHipsFromTheReference) {
  Values values = Standing();
  values[2] = 100;
  const ActorPose actor = Neuron().DecodeOne({Binary(WithReference(values, {10, 0, 20, 90, 0, 0}))});
  EXPECT_THAT(actor.pose[0], IsPlacedAs(Rigid3d{HeadingRotation(ToRadians(90)), {1.1, 0.9302, 0.2}}));
}

TEST(Neuron, TurnsInTheOrderThatItIsTold) {
  Values values = Standing();
  std::ranges::copy(Values{20, 40, 60}, values.begin() + 3);
  for (const std::string_view order : neuron::kRotationOrders) {
    Eigen::Quaterniond expected = Eigen::Quaterniond::Identity();
    for (int i = 0; i < 3; ++i) expected *= TurnDegrees(values[3 + i], Eigen::Vector3d::Unit(order[i] - 'x'));
    const Dialect told = DialectOf("neuron", {.settings = {{"rotation_order", std::string(order)}}});
    EXPECT_LT(told.DecodeOne({Binary(values)}).pose[0].rotation.angularDistance(expected), 1e-6) << order;
  }
}

// Of an actor on Axis's skeleton.
std::string InOrder(const ActorPose& actor, std::string_view order, bool has_displacement = true) {
  Values values;
  for (const Rigid3d& bone : actor.pose) {
    for (int axis = 0; axis < 3 && (has_displacement || values.size() < 3); ++axis)
      values.push_back(100 * bone.translation[axis]);
    for (const double angle : ToEulerAngles(bone.rotation, {3, neuron::AxesOfOrder(order)}).degrees)
      values.push_back(angle);
  }
  return Binary(has_displacement ? values : WithReference(values));
}

TEST(Neuron, TellsTheOrderFromKneesAndElbows) {
  ActorPose actor = Neuron().DecodeOne(Neuron().Encode(SampleActor()));
  for (const auto& [joint, axis] : std::map<Role, Eigen::Vector3d>{{Role::kLeftLowerLeg, {1, 0.1, -0.1}},
                                                                   {Role::kRightLowerLeg, {1, 0, 0.1}},
                                                                   {Role::kLeftLowerArm, {0.2, -1, 0.1}},
                                                                   {Role::kRightLowerArm, {0.1, 1, 0}}}) {
    actor.pose[actor.rig->humanoid[joint]].rotation = TurnDegrees(60, axis.normalized());
  }
  for (const std::string_view order : {"yxz", "xyz", "xzy", "zxy", "zyx"}) {
    for (const bool has_displacement : {true, false}) {
      const Decoded decoded = ReceiveOverLoopback("neuron", Messages(20, InOrder(actor, order, has_displacement)));
      EXPECT_THAT(WorldFromJoint(decoded.poses.back(), "LeftHand"),
                  IsAs(WorldFromJoint(actor, "LeftHand"), has_displacement))
          << order;
      EXPECT_EQ(decoded.notes.size(), (order == "yxz" ? 0 : 1) + (has_displacement ? 0 : 1)) << order;
    }
  }
  const Decoded told =
      DialectOf("neuron", {.settings = {{"rotation_order", "yxz"}}}).Decode(Messages(40, InOrder(actor, "xyz")));
  EXPECT_THAT(told.notes, ElementsAre(HasSubstr("the order xyz and not yxz")));
  EXPECT_THAT(told.poses.back().pose[2], IsPlacedAs(told.poses[0].pose[2]));
}

TEST(Neuron, TakesNoSlippedSensorForAnotherOrder) {
  Values values = Standing();
  values[3 + 3 * 2] = 50;  // The right knee's twist.
  EXPECT_THAT(Neuron().Decode(Messages(100, Binary(values))).notes, ElementsAre(HasSubstr("bone lengths")));
}

TEST(NeuronCaptures, RealMotionKeepsItsOrderOrShowsIt) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures");
  for (const auto& [file, shows_order] : {std::pair{"neuron/axis_neuron_nodisp.bvh", false},  // It is of one arm.
                                          {"mocopi/jump.bvh", true},
                                          {"rokoko/Walking_1.bvh", true}}) {
    const SuitRecording recording = LoadSuitRecording(SharedPath("captures") / file);
    const RiggedClip clip(recording);
    const auto encoder = Neuron().protocol->make_encoder({});
    Messages usual, other;
    ActorPose sent{.rig = clip.rig()};
    for (int frame = 0; frame < recording.clip.frame_count(); frame += 2) {
      clip.GetPose(frame, sent.pose);
      encoder->Encode(sent, usual);
    }
    const Decoded decoded = Neuron().Decode(usual);
    EXPECT_THAT(decoded.notes, IsEmpty()) << file;
    if (!shows_order) continue;
    for (const ActorPose& actor : decoded.poses) other.push_back(InOrder(actor, "xyz"));
    EXPECT_THAT(Neuron().Decode(other).notes, ElementsAre(HasSubstr("the order xyz"))) << file;
  }
}

TEST(Neuron, StampsOnlyWithTheNewHeadersFrameIndex) {
  const SenderStamp stamp = Neuron().DecodeOne({Binary(Standing())}).stamp;
  EXPECT_EQ(stamp.unit, SenderStamp::Unit::kFrames);
  EXPECT_EQ(stamp.value, 4000000000);
  EXPECT_EQ(stamp.wraps_at, 4294967296);
  EXPECT_EQ(Neuron().DecodeOne({Binary(Standing(), true)}).stamp.unit, SenderStamp::Unit::kNone);
  EXPECT_EQ(Neuron().DecodeOne({Text(Standing())}).stamp.unit, SenderStamp::Unit::kNone);
}

TEST(Neuron, ReadsStringsWithLineBreaksAndAnyName) {
  for (const char* name : {"Mary Ann", "Actor 2", "7", "Zoë"}) {
    const std::string frame = ReplaceAll(Text(Standing(), name), " ||", "  \r\n||\r\n");
    const Decoded decoded = DialectOf("neuron", {Transport::kTcp}).Decode({frame + frame});
    EXPECT_THAT(decoded.faults, IsEmpty());
    ASSERT_EQ(decoded.poses.size(), 2U);
    EXPECT_EQ(decoded.poses[1].name, name);
    EXPECT_THAT(decoded.poses[1].pose[0], IsAtCm(0, 93.02, 0));
  }
  for (const int count : {179, 181, 200, 361}) {
    EXPECT_THAT(Neuron().Decode({Text(Values(count, 1.5))}).faults, ElementsAre(HasSubstr("360, 354, 186, 180")));
  }
}

TEST(Neuron, JoinsTheDatagramsOfAFrameAndLosesOnlyOneThatLacksAPart) {
  for (const char* format : {"binary", "string"}) {
    const std::string frame = DialectOf("neuron", {.settings = {{"format", format}}}).Encode(SampleActor()).back();
    const std::string front = frame.substr(0, 1024), back = frame.substr(1024);
    for (const Messages& damaged : {Messages{front, front, back}, Messages{back, front, back}}) {
      const Decoded decoded = Neuron().Decode(damaged);
      EXPECT_EQ(decoded.faults.size(), 1U) << format;
      ASSERT_EQ(decoded.poses.size(), 1U) << format;
      EXPECT_THAT(WorldFromJoint(decoded.poses[0], "LeftHand"), IsPlacedAs(WorldFromJoint(SampleActor(), "LeftHand")));
    }
  }
}

TEST(Neuron, SlidesPastFalseHeaders) {
  const std::string good = Binary(Standing());
  std::string wrong_count = good.substr(0, 64);
  wrong_count[6] = 100;
  const Decoded decoded = DialectOf("neuron", {Transport::kTcp}).Decode({wrong_count + good.substr(0, 40) + good});
  EXPECT_EQ(decoded.faults.size(), 1U);
  EXPECT_EQ(decoded.poses.size(), 1U);
}

TEST(Neuron, NamesAxissOtherStreams) {
  std::string calculation = Binary(Values(338, 1));
  Put<std::uint16_t>(calculation, 0, 0x88FF);
  Put<std::uint16_t>(calculation, 62, 0x99FF);
  for (const Transport transport : {Transport::kUdp, Transport::kTcp}) {
    const Dialect neuron = DialectOf("neuron", {transport});
    EXPECT_THAT(neuron.Decode({calculation}).faults, ElementsAre(HasSubstr("calculation data")));
    EXPECT_THAT(neuron.Decode({"CCCC\x10\x02\x01\x01\x1F\x8B"}).faults, ElementsAre(HasSubstr("Advanced BVH")));
  }
}

}  // namespace
}  // namespace driftless::harness::neuron_test
