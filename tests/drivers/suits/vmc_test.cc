#include "drivers/suits/vmc.h"

#include <nlohmann/json.hpp>
#include <set>

#include "drivers/suits/vmc_avatar.h"
#include "tests/drivers/suits/vmc_liblo.h"
#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless::vmc {
namespace {

using Eigen::Vector3d;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Settings = decltype(CodecOptions::settings);
using Frame = std::vector<OscMessage>;

Messages Sent(const ActorPose& actor, const Settings& settings = {}) {
  Messages messages;
  MakeEncoder({.settings = settings})->Encode(actor, messages);
  return messages;
}

Decoded Received(const Messages& datagrams, std::optional<double> height_m = std::nullopt) {
  const auto decoder = MakeDecoder({.height_m = height_m});
  Decoded decoded;
  for (const std::string& datagram : datagrams) decoder->Decode(datagram, decoded);
  return decoded;
}

Frame FrameOf(const ActorPose& actor, const Settings& settings = {}) { return ReadWithLiblo(Sent(actor, settings)); }

Messages Bare(const Frame& frame) {
  Messages messages;
  for (const OscMessage& message : frame) messages.push_back(WriteWithLiblo(message));
  return messages;
}

std::vector<float>& NumbersOf(Frame& frame, const std::string& name) {
  return frame.at(std::ranges::find(frame, name, &OscMessage::text) - frame.begin()).numbers;
}

Frame Without(Frame frame, const std::set<std::string>& names) {
  std::erase_if(frame, [&](const OscMessage& message) {
    return names.contains(message.text) || names.contains(message.address);
  });
  return frame;
}

auto AreNear(const std::vector<float>& values) { return testing::Pointwise(testing::FloatNear(1e-4F), values); }

ActorPose BareActor(unsigned seed = 1, double scale = 1) {
  ActorPose actor = SampleActor(seed, SampleRig(scale, /*has_fingers=*/false));
  actor.face.clear();
  return actor;
}

// Flat on the floor with the knees bent, and the hips at (1, 2).
ActorPose Squatting(double degrees) {
  ActorPose actor = BareActor();
  actor.pose = ZeroPose(actor.rig->skeleton);
  for (const Role thigh : {Role::kLeftUpperLeg, Role::kRightUpperLeg}) {
    for (int i = 0; i < 3; ++i)
      actor.pose[actor.rig->humanoid[thigh] + i].rotation =
          TurnDegrees(i == 1 ? 2 * degrees : -degrees, Vector3d::UnitX());
  }
  actor.pose[0].translation = {1, 0.1 + 0.84 * std::cos(ToRadians(degrees)), 2};
  return actor;
}

TEST(VmcEncoderTest, WritesAPoseAsComputedByHand) {
  ActorPose actor = Squatting(0);
  actor.pose[0] = {TurnDegrees(90, Vector3d::UnitY()), {1, 0.5, 2}};
  actor.pose[actor.rig->humanoid[Role::kLeftLowerArm]].rotation = TurnDegrees(60, Vector3d::UnitZ());
  actor.pose[actor.rig->humanoid[Role::kRightLowerLeg]].rotation = TurnDegrees(60, Vector3d::UnitX());
  EXPECT_THAT(Sent(actor)[0],
              HasSubstr(std::string(
                  "\0\0\0\x44/VMC/Ext/Bone/Pos\0\0\0,sfffffff\0\0\0Hips\0\0\0\0\xBF\x80\0\0\x3F\0\0\0\x40\0\0\0", 56)));
  Frame frame = FrameOf(actor);
  EXPECT_THAT(NumbersOf(frame, "Hips"), AreNear({-1, 0.5, 2, 0, -0.7071, 0, 0.7071}));
  EXPECT_THAT(NumbersOf(frame, "LeftLowerArm"), AreNear({-0.28, 0, 0, 0, 0, -0.5, 0.866}));
  EXPECT_THAT(NumbersOf(frame, "RightLowerLeg"), AreNear({0, -0.43, 0, 0.5, 0, 0, 0.866}));
}

TEST(VmcEncoderTest, FollowsTheReceiversRules) {
  for (const auto& [actor, bones] : {std::pair{BareActor(), 22}, {SampleActor(), 52}}) {
    const Messages datagrams = Sent(actor);
    for (const std::string& datagram : datagrams) {
      EXPECT_LE(datagram.size(), 1472);
      EXPECT_THAT(datagram, testing::StartsWith(Bundle({})));
      EXPECT_EQ(datagram.find("#bundle", 1), std::string::npos);
    }
    std::vector<std::string> expected = {"/VMC/Ext/Root/Pos sfffffff"};
    expected.insert(expected.end(), bones, "/VMC/Ext/Bone/Pos sfffffff");
    expected.insert(expected.end(), actor.face.size(), "/VMC/Ext/Blend/Val sf");
    if (!actor.face.empty()) expected.emplace_back("/VMC/Ext/Blend/Apply ");
    expected.insert(expected.end(), {"/VMC/Ext/OK i", "/VMC/Ext/T f"});
    Frame frame = ReadWithLiblo(datagrams);
    std::vector<std::string> found;
    for (const OscMessage& message : frame) found.push_back(message.address + " " + message.types);
    ASSERT_EQ(found, expected);
    EXPECT_THAT(NumbersOf(frame, "root"), AreNear({0, 0, 0, 0, 0, 0, 1}));
    EXPECT_THAT(frame[frame.size() - 2].numbers, ElementsAre(1));
    EXPECT_THAT(frame.back().numbers, ElementsAre(12.5));
  }
  EXPECT_EQ(Sent(BareActor()).size(), 2);
  EXPECT_THAT(MakeEncoder({})->Dropped(SampleActor()), ElementsAre("the time code"));
}

TEST(VmcEncoderTest, EndsWithOkAndTimeInOneDatagramWhateverTheFace) {
  ActorPose actor = SampleActor();
  while (actor.face.size() < kMostBlendShapes) {
    actor.face.push_back({std::to_string(actor.face.size()) + std::string(actor.face.size() % kLongestName, 'a'), 1});
    const Messages datagrams = Sent(actor);
    for (const std::string& datagram : datagrams) ASSERT_LE(datagram.size(), 1472);
    ASSERT_THAT(datagrams.back(), HasSubstr("/VMC/Ext/OK"));
  }
}

TEST(VmcEncoderTest, FoldsTheUpperChestIntoTheChest) {
  const Frame frame = FrameOf(BareActor(), {{"upper_chest", "fold"}});
  for (const Frame& read : {frame, Without(frame, {"UpperChest"})})
    ExpectSameBody(Received(Bare(read)).poses.at(0), BareActor());
}

// The layout at half its size, in a node that is scaled and turned, with no upper chest and no jaw.
nlohmann::json AvatarJson(bool is_version_1) {
  nlohmann::json nodes, bones;
  for (int bone = 0; bone < kBoneCount; ++bone) {
    const Joint& joint = Layout().joints[bone];
    nodes[bone]["translation"] = {joint.offset.x(), joint.offset.y(), joint.offset.z()};
    if (bone > 0) nodes[joint.parent]["children"].push_back(bone);
    std::string name = joint.name;
    if (name == "UpperChest" || name == "Jaw") continue;
    name[0] += 'a' - 'A';
    if (is_version_1 && name.ends_with("ThumbProximal")) name = ReplaceAll(name, "Proximal", "Metacarpal");
    if (is_version_1 && name.ends_with("ThumbIntermediate")) name = ReplaceAll(name, "Intermediate", "Proximal");
    if (is_version_1) {
      bones[name]["node"] = bone;
    } else {
      bones.push_back({{"bone", name}, {"node", bone}});
    }
  }
  nodes[kBoneCount] =
      nlohmann::json::parse(is_version_1 ? R"({"children": [0], "matrix": [0.5,0,0,0, 0,0.5,0,0, 0,0,0.5,0, 0,0,0,1]})"
                                         : R"({"children": [0], "scale": [0.5,0.5,0.5], "rotation": [0,1,0,0]})");
  nlohmann::json gltf = {{"nodes", nodes}};
  gltf["extensions"][is_version_1 ? "VRMC_vrm" : "VRM"]["humanoid"]["humanBones"] = bones;
  return gltf;
}

std::string Glb(const std::string& json) {
  const std::string length = {static_cast<char>(json.size()), static_cast<char>(json.size() >> 8),
                              static_cast<char>(json.size() >> 16), 0};
  return std::string("glTF\2\0\0\0\0\0\0\0", 12) + length + "JSON" + json;
}

TEST(VmcEncoderTest, SendsAnAvatarsNormalizedOffsetsAndKeepsItsFeetOnTheFloor) {
  const ScratchFolder folder;
  for (const bool is_version_1 : {false, true}) {
    const Settings settings = {{"avatar", folder.Write("a.vrm", Glb(AvatarJson(is_version_1).dump()))},
                               {"bones", "normalized"}};
    Frame frame = FrameOf(SampleActor(), settings);
    for (const auto& [bone, offset] :
         std::map<std::string, std::vector<float>>{{"LeftLowerArm", {-0.14, 0, 0}},
                                                   {"UpperChest", {0, 0, 0}},
                                                   {"Neck", {0, 0.165, 0}},
                                                   {"RightThumbProximal", {0.0125, -0.005, 0.0125}},
                                                   {"RightThumbIntermediate", {0.015, 0, 0.015}}}) {
      NumbersOf(frame, bone).resize(3);
      EXPECT_THAT(NumbersOf(frame, bone), AreNear(offset)) << bone;
    }
    frame = FrameOf(Squatting(60), settings);
    NumbersOf(frame, "Hips").resize(3);
    EXPECT_THAT(NumbersOf(frame, "Hips"), AreNear({-0.5, 0.04 + 0.42 / 2 + 0.015, 1}));
  }
}

TEST(VmcEncoderTest, RefusesABadAvatarByName) {
  const ScratchFolder folder;
  const auto reading = [&](const std::string& bytes) {
    return [path = folder.Write("a.vrm", bytes)] { MakeEncoder({.settings = {{"avatar", path}}}); };
  };
  const std::string good = AvatarJson(true).dump();
  EXPECT_THAT([&] { ReadAvatar(folder / "none.vrm"); }, IsRefusedWith("none.vrm", "cannot be read"));
  EXPECT_THAT(reading("HIERARCHY"), IsRefusedWith("a.vrm", "not a glTF"));
  EXPECT_THAT(reading(Glb("{}")), IsRefusedWith("no VRM humanoid"));
  EXPECT_THAT(reading(Glb(std::string(100000, '[') + std::string(100000, ']'))), IsRefusedWith("64"));
  EXPECT_THAT(reading(Glb(good).substr(0, 500)), IsRefusedWith("cut short"));
  EXPECT_THAT(reading(Glb(ReplaceAll(good, "leftFoot", "tail"))), IsRefusedWith("no LeftFoot"));
  EXPECT_THAT(reading(Glb(ReplaceAll(good, "\"children\":[0]", "\"children\":[0,55]"))), IsRefusedWith("nested"));
  EXPECT_THAT(reading(Glb(ReplaceAll(good, "\"matrix\":[0.5", "\"matrix\":[-0.5"))), IsRefusedWith("face as VRM"));
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 40; ++round) {
    try {
      EXPECT_TRUE(ReadAvatar(folder.Write("b.vrm", Glb(Mutate(good, random)))).bones[0]);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(VmcDecoderTest, ReadsLiblosBareMessages) {
  const ActorPose sent = SampleActor();
  const Decoded decoded = Received(Bare(FrameOf(sent)));
  EXPECT_THAT(decoded.faults, IsEmpty());
  EXPECT_THAT(decoded.notes, IsEmpty());
  ASSERT_EQ(decoded.poses.size(), 1);
  const ActorPose& actor = decoded.poses[0];
  ExpectSameBody(actor, sent);
  EXPECT_THAT(WorldFromJoint(actor, "LeftThumbProximal"), IsPlacedAs(WorldFromJoint(sent, "LeftHandThumb1")));
  EXPECT_THAT(WorldFromJoint(actor, "RightLittleDistal"), IsPlacedAs(WorldFromJoint(sent, "RightHandPinky3")));
  EXPECT_THAT(actor.face, ElementsAre(BlendShape{"EyeBlinkLeft", 0.25}, BlendShape{"JawOpen", 0.5},
                                      BlendShape{"MouthSmileRight", 0.75}));
  EXPECT_EQ(actor.stamp.unit, SenderStamp::Unit::kSeconds);
  EXPECT_EQ(actor.stamp.value, 12.5);
  EXPECT_NEAR(actor.rig->height_m, kPersonHeightM, 1e-4);
}

TEST(VmcDecoderTest, ReadsVirtualMotionCapturesNestedBundlesAndRoot) {
  const Messages bones = Bare(Without(FrameOf(BareActor()), {"root", ""}));
  const Messages others =
      Bare({{"/VMC/Ext/Root/Pos", "sfffffffffffff", "root", {-3, 0, 1, 0, -0.6, 0, 0.8, 2, 2, 2, 9, 9, 9}},
            {"/VMC/Ext/OK", "iiii", "", {1, 3, 0, 1}},
            {"/VMC/Ext/VRM", "s", "C:\\a.vrm"},
            {"/VMC/Ext/Bone/Pos", "sfffffff", "LastBone", {0, 0, 0, 0, 0, 0, 0}},
            {"/VMC/Ext/T", "f", "", {3}}});
  const std::string first = Bundle({bones.begin(), bones.begin() + 13});
  const std::string last =
      Bundle({others[0], Bundle({bones.begin() + 13, bones.end()}), others[1], others[2], others[3], others[4]});
  const Decoded decoded = Received({last, first, last});  // Listening begins within a pose.
  EXPECT_THAT(decoded.faults, IsEmpty());
  EXPECT_THAT(decoded.notes, IsEmpty());
  ActorPose expected = BareActor();
  expected.pose[0] = Rigid3d{Eigen::Quaterniond(0.8, 0, 0.6, 0), {3, 0, 1}} * expected.pose[0];
  ASSERT_THAT(decoded.poses, testing::Not(IsEmpty()));
  ExpectSameBody(decoded.poses.back(), expected);
  for (const ActorPose& actor : decoded.poses) EXPECT_NEAR(actor.rig->height_m, kPersonHeightM, 1e-4);
}

TEST(VmcDecoderTest, EndsAPoseWithoutTimeAtARepeatOrAFlush) {
  for (const char* also_without : {"", "root"}) {
    const auto decoder = MakeDecoder({});
    Decoded decoded;
    for (const unsigned seed : {1, 2}) {
      for (const std::string& message : Bare(Without(FrameOf(BareActor(seed)), {"/VMC/Ext/T", also_without})))
        decoder->Decode(message, decoded);
    }
    ASSERT_EQ(decoded.poses.size(), 1);
    EXPECT_TRUE(decoder->HoldsPose());
    decoder->Flush(decoded);
    EXPECT_FALSE(decoder->HoldsPose());
    decoder->Flush(decoded);
    ASSERT_EQ(decoded.poses.size(), 2);
    for (const unsigned seed : {1, 2}) ExpectSameBody(decoded.poses[seed - 1], BareActor(seed));
    EXPECT_EQ(decoded.poses[0].rig, decoded.poses[1].rig);
    EXPECT_EQ(decoded.poses[1].stamp.unit, SenderStamp::Unit::kNone);
  }
}

TEST(VmcDecoderTest, NeverGivesHalfAPoseWhoseRestIsLateOrLost) {
  const auto decoder = MakeDecoder({});
  Decoded decoded;
  for (const unsigned seed : {1, 2, 3, 4}) {
    const Messages halves = Sent(BareActor(seed));
    ASSERT_EQ(halves.size(), 2);
    decoder->Decode(halves[0], decoded);
    if (seed > 1) decoder->Flush(decoded);  // As after a silence.
    if (seed != 3) decoder->Decode(halves[1], decoded);
  }
  ASSERT_EQ(decoded.poses.size(), 3);
  ExpectSameBody(decoded.poses[1], BareActor(2));
  ExpectSameBody(decoded.poses[2], BareActor(4));
}

TEST(VmcDecoderTest, BuildsSlimeVrsActorFromAHeightAndStandsThemOnTheFloor) {
  const Messages sent = Sent(Squatting(60), {{"style", "slimevr"}});
  ASSERT_EQ(sent.size(), 1);
  const Frame frame = ReadWithLiblo(sent);
  EXPECT_EQ(frame.size(), 23);
  EXPECT_EQ(frame[0].address, "/VMC/Ext/T");
  for (const std::optional<double> height_m : {std::optional<double>(), {1.92}}) {
    const Decoded decoded = Received({sent[0], sent[0]}, height_m);
    ASSERT_EQ(decoded.poses.size(), 2);
    EXPECT_EQ(decoded.notes.size(), height_m ? 1 : 2);
    EXPECT_EQ(testing::Matches(Contains(HasSubstr("1.70 m")))(decoded.notes), !height_m);
    const ActorPose& actor = decoded.poses[1];
    const double scale = height_m.value_or(1.70) / 1.75;
    EXPECT_NEAR(actor.rig->height_m, 1.75 * scale, 1e-9);
    EXPECT_THAT(actor.pose[0].translation, IsWithin(1e-5, Vector3d(0, 0.53 * scale, 0)));
    EXPECT_NEAR(WorldFromJoint(actor, Role::kLeftFoot).translation.y(), 0.08 * scale, 1e-5);
  }
}

TEST(VmcDecoderTest, TellsPinnedHipsFromAJumpAndALostMessage) {
  Messages datagrams;
  const auto send = [&](double knees_deg, double hips_m, int count) {
    ActorPose actor = Squatting(knees_deg);
    actor.pose[0].translation.y() = hips_m;
    datagrams.insert(datagrams.end(), count, Bundle(Bare(FrameOf(actor))));
    return Received(datagrams).poses.back().pose[0].translation;
  };
  send(0, 0.94, 1);
  EXPECT_THAT(send(60, 0.94, 10), IsWithin(1e-5, Vector3d(1, 0.52, 2)));
  EXPECT_THAT(send(60, 1.3, 1), IsWithin(1e-5, Vector3d(1, 1.3, 2)));
  EXPECT_THAT(send(30, 1.3, 1), IsWithin(1e-5, Vector3d(1, 1.3, 2)));
}

TEST(VmcDecoderTest, KnowsHipsThatSwingAboutAPinBetweenTheThighs) {
  Messages datagrams;
  for (unsigned seed = 0; seed < 10; ++seed) {
    ActorPose actor = BareActor(seed);
    actor.pose[0].translation = Vector3d(0, 0.92, 0) + actor.pose[0].rotation * Vector3d(0, 0.02, 0);
    datagrams.push_back(Bundle(Bare(FrameOf(actor))));
  }
  EXPECT_THAT(Received(datagrams).notes, ElementsAre(HasSubstr("pins the hips")));
}

TEST(VmcDecoderTest, ScalesAnAvatarsTravelToTheHeight) {
  const ActorPose actor = Received(Sent(Squatting(0)), 1.4).poses.at(0);
  EXPECT_NEAR(actor.rig->height_m, 1.4, 1e-9);
  EXPECT_THAT(actor.pose[0].translation, IsWithin(0.001, Vector3d(0.76 / 0.94 * Vector3d(1, 0.94, 2))));

  Frame doll = FrameOf(Squatting(0));
  for (OscMessage& message : doll) {
    for (int axis = 0; message.address == kBoneAddress && axis < 3; ++axis) message.numbers[axis] *= 0.3F;
  }
  const Decoded decoded = Received(Bare(doll));
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("1.70 m")));
  EXPECT_NEAR(decoded.poses.at(0).pose[0].translation.y(), 0.95 * 1.70 / 1.75, 0.001);
}

TEST(VmcDecoderTest, TakesAnySubsetOnceItHasStoppedGrowing) {
  const Frame whole = FrameOf(BareActor());
  const std::string armless =
      Bundle(Bare(Without(whole, {"LeftShoulder", "LeftUpperArm", "LeftLowerArm", "LeftHand"})));
  const Decoded decoded = Received({armless, armless});
  ASSERT_EQ(decoded.poses.size(), 1);
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("leaves out")));
  EXPECT_THAT(WorldFromJoint(decoded.poses[0], Role::kRightHand),
              IsPlacedAs(WorldFromJoint(BareActor(), Role::kRightHand)));

  const std::string hips = Bundle(Bare({whole[1], whole.back()}));
  const std::vector<ActorPose> poses = Received({hips, hips, Bundle(Bare(whole))}).poses;
  ASSERT_EQ(poses.size(), 2);
  EXPECT_NEAR(poses[0].rig->height_m, 1.70, 1e-9);
  ExpectSameBody(poses[1], BareActor());
}

TEST(VmcDecoderTest, FollowsAnotherAvatarButNotOneOddPose) {
  const std::string slimevr = Sent(BareActor(), {{"style", "slimevr"}})[0];
  Messages datagrams = {Bundle(Bare(FrameOf(SampleActor()))), slimevr};
  datagrams.insert(datagrams.end(), 250, Bundle(Bare(FrameOf(BareActor(1, 0.9)))));
  datagrams.insert(datagrams.end(), 40, slimevr);
  const std::vector<ActorPose> poses = Received(datagrams).poses;
  ASSERT_EQ(poses.size(), datagrams.size());
  EXPECT_EQ(poses[1].rig, poses[0].rig);
  EXPECT_NEAR(poses[251].rig->height_m, 0.9 * kPersonHeightM, 1e-4);
  EXPECT_EQ(poses[251].pose.size(), 22);
  EXPECT_NEAR(poses.back().rig->height_m, 1.70, 1e-9);
}

TEST(VmcDecoderTest, CountsWeightsOnlyOnceApplied) {
  const std::string body = Bundle(Bare(FrameOf(BareActor())));
  const Messages face = Bare(
      {{"/VMC/Ext/Blend/Val", "sf", "Joy", {2}}, {"/VMC/Ext/Blend/Apply"}, {"/VMC/Ext/Blend/Val", "sf", "Joy", {0.5}}});
  const std::vector<ActorPose> poses = Received({face[0], body, face[1], face[2], body, face[1], body}).poses;
  EXPECT_THAT(poses.at(0).face, IsEmpty());
  EXPECT_THAT(poses.at(1).face, ElementsAre(BlendShape{"Joy", 1}));
  EXPECT_THAT(poses.at(2).face, ElementsAre(BlendShape{"Joy", 0.5}));
}

TEST(VmcDecoderTest, DropsABadMessageAndKeepsTheRest) {
  const std::string body = Bundle(Bare(FrameOf(BareActor())));
  const auto head = [](const char* types, const std::vector<float>& numbers) {
    return WriteWithLiblo({"/VMC/Ext/Bone/Pos", types, "Head", numbers});
  };
  for (const auto& [bad, clause] : std::vector<std::pair<std::string, std::string>>{
           {head("sfff", {0, 0, 0}), "too few"},
           {head("sddddddd", {0, 0, 0, 0, 0, 0, 1}), "wrong type"},
           {head("sfffffff", {0, NAN, 0, 0, 0, 0, 1}), "not finite"},
           {head("sfffffff", {0, 0, 0, 0, 0, 0, 0}), "zero"},
           {WriteWithLiblo({"/VMC/Ext/T", "f", "", {INFINITY}}), "not finite"}}) {
    const Decoded decoded = Received({body + Bundle({bad}).substr(16)});
    EXPECT_THAT(decoded.faults, ElementsAre(HasSubstr(clause)));
    ExpectSameBody(decoded.poses.at(0), BareActor());
  }
}

TEST(VmcDecoderTest, RefusesWhatIsPastItsLimits) {
  std::string nested = Bundle(Bare(FrameOf(BareActor())));
  EXPECT_THAT(Received({nested.substr(0, 400)}).faults, ElementsAre(HasSubstr("cut short")));
  EXPECT_THAT(Received({Bundle(Messages(20, nested))}).faults, ElementsAre(HasSubstr("more than 8 poses")));
  EXPECT_THAT(Received({"MXTP", ""}).faults, ElementsAre(HasSubstr("not OSC"), HasSubstr("not OSC")));
  for (int depth = 1; depth < 8; ++depth) nested = Bundle({nested});
  EXPECT_EQ(Received({nested}).poses.size(), 1);
  EXPECT_THAT(Received({Bundle({nested})}).faults, ElementsAre(HasSubstr("nested more than 8")));
  Frame weights;
  for (std::size_t shape = 0; shape <= kMostBlendShapes; ++shape)
    weights.push_back({"/VMC/Ext/Blend/Val", "sf", std::to_string(shape), {1}});
  EXPECT_THAT(Received(Bare(weights)).faults, ElementsAre(HasSubstr("more than 256")));
}

}  // namespace
}  // namespace driftless::vmc
