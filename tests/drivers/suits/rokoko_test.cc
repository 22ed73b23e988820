#include <nlohmann/json.hpp>

#include "formats/import/suit_file.h"
#include "motion/rig/rigged_clip.h"
#include "tests/drivers/suits/harness.h"
#include "tests/support/files.h"

namespace driftless::harness::rokoko_test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Dialect& Rokoko() {
  static const Dialect rokoko = DialectOf("rokoko");
  return rokoko;
}

// Written back, its keys are in another order than Studio's.
json Scene(const ActorPose& actor = SampleActor()) { return json::parse(Rokoko().Encode(actor).back()); }
json& FirstActor(json& scene) { return scene["scene"]["actors"][0]; }

std::string Lz4(const std::string& text, const std::vector<std::string>& flags = {}) {
  const ScratchFolder folder;
  std::vector<std::string> command = {"lz4", "-c"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.push_back(folder.Write("frame.json", text));
  return RunProgram(command).out;
}

double ThighLength(const ActorPose& actor) {
  return actor.pose[actor.rig->humanoid[Role::kLeftLowerLeg]].translation.y();
}

TEST(RokokoCaptures, TPose) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/rokoko");
  const std::string text = ReadBytes(SharedPath("captures/rokoko/tposeStudio.json"));
  json with_gloves = json::parse(text);
  FirstActor(with_gloves)["meta"].update({{"hasLeftGlove", true}, {"hasRightGlove", true}});
  for (const std::string& datagram : {text, Lz4(text), with_gloves.dump()}) {
    const ActorPose actor = Rokoko().DecodeOne({datagram});
    EXPECT_EQ(actor.name, "DemoProfile");
    EXPECT_EQ(actor.stamp.value, 2.04233);
    EXPECT_NEAR(actor.rig->height_m, 1.93, 0.002);
    EXPECT_THAT(WorldFromJoint(actor, "leftHand"), IsAtCm(81.789, 147.839, -3.502));
    EXPECT_NEAR(ThighLength(actor), -0.471, 0.0005);
    for (const Rigid3d& joint : actor.pose) EXPECT_LT(joint.rotation.vec().norm(), 1e-4);
  }

  // The encoder writes what Studio wrote.
  json ours = Scene(Rokoko().DecodeOne({with_gloves.dump()}));
  const json &expected = FirstActor(with_gloves)["body"], &actual = FirstActor(ours)["body"];
  const auto read = [](const json& joint) {
    const json &p = joint.at("position"), &q = joint.at("rotation");
    const auto at = [](const json& part, const char* axis) { return part.at(axis).get<double>(); };
    return Rigid3d{{at(q, "w"), at(q, "x"), at(q, "y"), at(q, "z")}, {at(p, "x"), at(p, "y"), at(p, "z")}};
  };
  EXPECT_EQ(actual.size(), 63U);
  for (const auto& [key, joint] : expected.items()) EXPECT_THAT(read(actual.at(key)), IsPlacedAs(read(joint))) << key;
}

TEST(RokokoCaptures, MovingPose) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/rokoko");
  const std::string text = ReadBytes(SharedPath("captures/rokoko/demo-capture.json"));
  const Rig t_pose = *Rokoko().DecodeOne({ReadBytes(SharedPath("captures/rokoko/tposeStudio.json"))}).rig;
  for (const std::string& datagram : {text, Lz4(text)}) {
    const ActorPose actor = Rokoko().DecodeOne({datagram});
    EXPECT_EQ(actor.stamp.unit, SenderStamp::Unit::kSeconds);
    EXPECT_EQ(actor.stamp.value, 1318.62476);
    EXPECT_NEAR(actor.rig->height_m, 1.65, 0.002);
    EXPECT_THAT(actor.pose[0], IsPlacedAs(Rigid3d{{0.94937, 0.05316, 0.05474, 0.30476}, {0.04651, 0.99455, 0.01236}}));
    EXPECT_NEAR(ThighLength(actor), -0.403, 0.0005);
    // Only the right rest rotations turn a bent body back into the same skeleton at another size.
    ASSERT_EQ(actor.pose.size(), 21U);
    for (int joint = 1; joint < 21; ++joint) {
      const Joint& expected = t_pose.skeleton.joints[joint];
      EXPECT_THAT(actor.pose[joint].translation, IsWithin(0.003, expected.offset * 1.65 / 1.93)) << expected.name;
    }
    for (const Role hand : {Role::kLeftHand, Role::kRightHand}) {
      EXPECT_TRUE(actor.pose[actor.rig->humanoid[hand]].rotation.vec().isZero());
    }
  }
}

TEST(RokokoCaptures, ARecordingSurvivesTheStream) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures/rokoko");
  const SuitRecording recording = LoadSuitRecording(SharedPath("captures/rokoko/Walking_1.bvh"));
  const RiggedClip clip(recording);
  ActorPose actor{.rig = clip.rig()};
  clip.GetPose(100, actor.pose);
  EXPECT_THAT(WorldFromJoint(Rokoko().DecodeOne(Rokoko().Encode(actor)), "head"), IsAtCm(27.75, 154.97, -260.03));
}

TEST(Rokoko, UnpacksAnyLz4Frame) {
  const std::string text = Scene().dump();
  for (const auto& flags : std::vector<std::vector<std::string>>{
           {"-9"}, {"-B4", "-BD"}, {"-B1024", "-BX"}, {"--content-size", "--no-frame-crc"}}) {
    EXPECT_THAT(Rokoko().DecodeOne({Lz4(text, flags)}).pose[0], IsPlacedAs(SampleActor().pose[0])) << flags[0];
  }
  const ScratchFolder folder;
  const Messages ours = DialectOf("rokoko", {.settings = {{"compression", "lz4"}}}).Encode(SampleActor());
  EXPECT_EQ(RunProgram({"lz4", "-dc", folder.Write("ours.lz4", ours.back())}).out,
            Rokoko().Encode(SampleActor()).back());
}

TEST(Rokoko, RefusesAnLz4BombAndGoesOn) {
  std::string text = Scene().dump();
  text.resize(kLargestUnpacked, ' ');
  const std::string bomb = Lz4(std::string(15 << 20, ' '));
  ASSERT_LT(bomb.size(), kLargestMessage);
  const std::string fits = Lz4(text);
  const Decoded decoded = Rokoko().Decode({bomb, Lz4(text + " "), fits.substr(0, 500), fits});
  EXPECT_THAT(decoded.faults,
              ElementsAre(HasSubstr("more than 262144"), HasSubstr("more than"), HasSubstr("cut short")));
  EXPECT_EQ(decoded.poses.size(), 1U);
}

TEST(Rokoko, RefusesDeepNesting) {
  const auto nested = [](int depth) {
    return R"({"extra":)" + std::string(depth, '[') + std::string(depth, ']') + "," + Scene().dump().substr(1);
  };
  EXPECT_EQ(Rokoko().Decode({nested(31)}).poses.size(), 1U);
  EXPECT_THAT(Rokoko().Decode({nested(34), Lz4(nested(100000))}).faults,
              ElementsAre(HasSubstr("nested more than 32"), HasSubstr("nested more than 32")));
}

TEST(Rokoko, ReadsVersionThreeHoweverItIsSpeltAndNamesOthers) {
  json scene = Scene();
  for (const json& version : {json(3), json(3.0), json("3,0"), json("3")}) {
    scene["version"] = version;
    EXPECT_EQ(Rokoko().Decode({scene.dump()}).poses.size(), 1U) << version;
  }
  scene["version"] = "5,0";
  EXPECT_THAT(Rokoko()
                  .Decode({scene.dump(), R"({"version":2,"actors":[]})", R"({"version":3,"actors":[],"faces":[]})",
                           R"({"version":3,"scene":{"actors":[],"newtons":[{"name":"Ada"}]}})",
                           R"({"version":3,"scene":{"actors":[],"newtons":[],"props":[]}})", "[3]"})
                  .faults,
              ElementsAre(HasSubstr("version 5"), HasSubstr("v2"), HasSubstr("v2"), HasSubstr("v4"),
                          HasSubstr("scene.actors")));
}

TEST(Rokoko, HasFingersOnlyWhereMetaHasAGlove) {
  json scene = Scene();
  const auto names = [&] {
    std::vector<std::string> found;
    const ActorPose actor = Rokoko().DecodeOne({scene.dump()});
    for (const Joint& joint : actor.rig->skeleton.joints) {
      if (joint.name.ends_with("IndexDistal")) found.push_back(joint.name);
    }
    return found;
  };
  EXPECT_THAT(names(), ElementsAre("leftIndexDistal", "rightIndexDistal"));
  FirstActor(scene)["meta"]["hasLeftGlove"] = false;
  EXPECT_THAT(names(), ElementsAre("rightIndexDistal"));
  FirstActor(scene)["meta"] = {{"hasGloves", false}};
  EXPECT_THAT(names(), IsEmpty());
}

TEST(Rokoko, TakesAnIdentityHandForNoDataAndNeverSendsOne) {
  json scene = Scene();
  FirstActor(scene)["body"]["leftHand"]["rotation"] = {{"x", 0}, {"y", 0}, {"z", 0}, {"w", -1}};
  const ActorPose without = Rokoko().DecodeOne({scene.dump()});
  EXPECT_TRUE(without.pose[without.rig->humanoid[Role::kLeftHand]].rotation.vec().isZero());

  ActorPose actor = SampleActor();
  actor.pose = ZeroPose(actor.rig->skeleton);
  actor.pose[actor.rig->humanoid[Role::kLeftHand]].rotation = {0.5, -0.5, 0.5, -0.5};  // Undoes the rest rotation.
  json sent = Scene(actor);
  EXPECT_NEAR(std::abs(FirstActor(sent)["body"]["leftHand"]["rotation"]["w"].get<double>()), 1, 1e-5);
  EXPECT_THAT(WorldFromJoint(Rokoko().DecodeOne({sent.dump()}), Role::kLeftHand),
              IsPlacedAs(WorldFromJoint(actor, Role::kLeftHand)));
}

TEST(Rokoko, ScalesTheFace) {
  json scene = Scene();
  FirstActor(scene)["face"] = {{"faceId", "abc"}, {"cheekPuff", 130}, {"jawOpen", 25}};
  EXPECT_THAT(Rokoko().DecodeOne({scene.dump()}).face,
              ElementsAre(BlendShape{"cheekPuff", 1}, BlendShape{"jawOpen", 0.25}));
  FirstActor(scene)["meta"]["hasFace"] = false;
  EXPECT_THAT(Rokoko().DecodeOne({scene.dump()}).face, IsEmpty());
}

TEST(Rokoko, KeepsIdsAsActorsComeAndGo) {
  json scene = Scene();
  const auto named = [ada = FirstActor(scene)](const char* name) {
    json actor = ada;
    actor["name"] = name;
    return actor;
  };
  json face_only = named("Face"), broken = named("Broken");
  face_only.erase("body");
  broken["body"]["neck"]["position"]["x"] = "NaN";
  Messages datagrams;
  for (const json& actors : {json{named("Ada"), face_only, named("Bo")}, json{broken, named("Bo"), face_only},
                             json{named("Bo"), named("Ada"), named("Ada")}}) {
    scene["scene"]["actors"] = actors;
    datagrams.push_back(scene.dump());
  }
  const Decoded decoded = Rokoko().Decode(datagrams);
  std::vector<std::string> seen;
  seen.reserve(decoded.poses.size());
  for (const ActorPose& actor : decoded.poses) seen.push_back(actor.name + std::to_string(actor.id));
  EXPECT_THAT(seen, ElementsAre("Ada0", "Bo1", "Bo1", "Bo1", "Ada0", "Ada2"));
  EXPECT_THAT(decoded.faults, ElementsAre(HasSubstr("neck")));
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr(R"(no body for "Face")")));

  scene["scene"]["actors"] = std::vector<json>(kMostSenderActors + 1, json::object());
  EXPECT_THAT(Rokoko().Decode({scene.dump()}).faults, ElementsAre(HasSubstr("more than 16 actors")));
}

TEST(Rokoko, CarriesNamesAsText) {
  ActorPose actor = SampleActor();
  actor.name = "Zoë \"Z\" \\ {}\n";
  EXPECT_EQ(Rokoko().DecodeOne(Rokoko().Encode(actor)).name, actor.name);
  actor.name = std::string(kLongestName - 1, 'a') + "ë";
  EXPECT_EQ(Rokoko().DecodeOne(Rokoko().Encode(actor)).name, std::string(kLongestName - 1, 'a'));
}

}  // namespace
}  // namespace driftless::harness::rokoko_test
