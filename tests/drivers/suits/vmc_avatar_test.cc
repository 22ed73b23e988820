// The VMC output as an avatar shows it: over loopback, through liblo, and into pixiv's three-vrm.

#include "drivers/suits/vmc_avatar.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/bytes.h"
#include "drivers/suits/neuron.h"
#include "tests/drivers/suits/loopback.h"
#include "tests/drivers/suits/vmc_liblo.h"
#include "tests/motion/rig/sample_props.h"
#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless::vmc::avatar_test {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;
using nlohmann::json;
using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;
using testing::Pair;
using testing::Pointwise;
using testing::UnorderedElementsAre;
using Settings = decltype(CodecOptions::settings);

constexpr double kAvatarSize = 0.8;

// The layout at kAvatarSize under a scaled armature. Every node is turned at rest, and every other bone hangs from an
// extra node.
struct AvatarFile {
  int version = 1;
  std::set<std::string> lacks;           // Nodes that are no humanoid bones.
  std::vector<std::string> expressions;  // Each is the morph target of its index, but for those in `lacks`.

  std::string Bytes() const {
    json gltf = json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [0,0,0]}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}]})");
    const char* const extension = version == 0 ? "VRM" : "VRMC_vrm";
    json vrm = {{"specVersion", version == 0 ? "0.0" : "1.0"},
                {"meta", {{"licenseUrl", "https://vrm.dev/licenses/1.0/"}}}};
    AddBones(gltf["nodes"], vrm["humanoid"]["humanBones"]);
    for (std::size_t morph = 0; morph < expressions.size(); ++morph) {
      gltf["meshes"][0]["primitives"][0]["targets"].push_back({{"POSITION", 0}});
      AddExpression(morph, vrm);
    }
    gltf["extensionsUsed"] = {extension};
    gltf["extensions"][extension] = vrm;
    std::string text = gltf.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](std::size_t number) {
      std::string bytes;
      LittleEndianWriter(bytes).Write<std::uint32_t>(number);
      return bytes;
    };
    return "glTF" + word(2) + word(64 + text.size()) + word(text.size()) + "JSON" + text + word(36) + "BIN" +
           std::string(37, '\0');
  }

  void AddBones(json& nodes, json& bones) const {
    constexpr double kArmatureScale = 0.01;
    std::map<int, Rigid3d> file_from_node;
    const auto add = [&](int parent, const Vector3d& place) {
      const int node = static_cast<int>(nodes.size());
      file_from_node[node] = {TurnDegrees(37.0 * node, Vector3d(1, node % 3, -2).normalized()), place};
      const auto [q, p] = file_from_node[parent].Inverse() * file_from_node[node];
      const Vector3d offset = p / (parent < 0 ? 1 : kArmatureScale);
      nodes.push_back(
          {{"rotation", {q.x(), q.y(), q.z(), q.w()}}, {"translation", {offset.x(), offset.y(), offset.z()}}});
      if (parent >= 0) nodes[parent]["children"].push_back(node);
      return node;
    };
    const int armature = add(-1, {0.1, 0.2, 0.3});
    nodes[armature]["scale"] = {kArmatureScale, kArmatureScale, kArmatureScale};
    const Vector3d factors = kAvatarSize * (version == 0 ? Vector3d(-1, 1, -1) : Vector3d(1, 1, 1));
    const Pose rest = WorldPoses(Layout(), ZeroPose(Layout()));
    std::vector<int> node_of;
    for (int bone = 0; bone < kBoneCount; ++bone) {
      const Vector3d place = rest[bone].translation.cwiseProduct(factors);
      int parent = bone == 0 ? armature : node_of[Layout().joints[bone].parent];
      if (bone % 2 == 1) parent = add(parent, place + Vector3d(0.02, -0.03, 0.01));
      node_of.push_back(add(parent, place));
      std::string name = Layout().joints[bone].name;
      if (lacks.contains(name)) continue;
      name[0] += 'a' - 'A';
      if (version == 0) {
        bones.push_back({{"bone", name}, {"node", node_of[bone]}});
      } else {
        if (name.ends_with("ThumbProximal")) name = ReplaceAll(name, "Proximal", "Metacarpal");
        if (name.ends_with("ThumbIntermediate")) name = ReplaceAll(name, "Intermediate", "Proximal");
        bones[name]["node"] = node_of[bone];
      }
    }
  }

  // In these tests, presets are in lower case.
  void AddExpression(std::size_t morph, json& vrm) const {
    const std::string& name = expressions[morph];
    const bool is_preset = name[0] >= 'a';
    json binds = json::array();
    if (!lacks.contains(name))
      binds.push_back({{version == 0 ? "mesh" : "node", 0}, {"index", morph}, {"weight", version == 0 ? 100 : 1}});
    if (version == 0) {
      vrm["blendShapeMaster"]["blendShapeGroups"].push_back(
          {{"name", name}, {"presetName", is_preset ? name : "unknown"}, {"binds", binds}});
    } else {
      vrm["expressions"][is_preset ? "preset" : "custom"][name]["morphTargetBinds"] = binds;
    }
  }
};

class VmcAvatarTest : public testing::Test {
 protected:
  Settings With(const AvatarFile& file, Settings settings = {}) const {
    settings["avatar"] = folder_.Write("avatar.vrm", file.Bytes());
    return settings;
  }

  // The numbers of the messages to one address, by their names.
  static std::map<std::string, std::vector<float>> Sent(const Messages& datagrams, std::string_view address) {
    std::map<std::string, std::vector<float>> sent;
    for (const OscMessage& message : ReadWithLiblo(datagrams)) {
      if (message.address == address) {
        EXPECT_TRUE(sent.emplace(message.text, message.numbers).second) << message.text << " is sent twice";
      }
    }
    return sent;
  }

  static std::map<std::string, float> Shapes(const ActorPose& actor, const Settings& settings) {
    std::map<std::string, float> shapes;
    for (const auto& [name, numbers] :
         Sent(harness::SendOverLoopback("vmc", {.settings = settings}, actor), kWeightAddress))
      shapes[name] = numbers.at(0);
    return shapes;
  }

  json Shown(const ActorPose& actor, const Settings& settings) const {
    const json frame = {{"bones", Sent(harness::SendOverLoopback("vmc", {.settings = settings}, actor), kBoneAddress)},
                        {"shapes", Shapes(actor, settings)}};
    const std::string player = DRIFTLESS_SOURCE_DIR "/tests/readers/play_vmc.js";
    const ProgramRun run = RunProgram({"node", player, settings.at("avatar"), folder_.Write("frame.json", frame.dump()),
                                       settings.contains("bones") ? settings.at("bones") : "original"});
    if (run.exit_code != 0) throw std::runtime_error(run.err);
    return json::parse(run.out);
  }

  static Rigid3d BoneOf(const json& shown, const std::string& name) {
    return {Quaterniond(shown["turns"].at(name).get<std::array<double, 4>>().data()),
            Vector3d(shown["places"].at(name).get<std::array<double, 3>>().data())};
  }

  ScratchFolder folder_;
};

// With the avatar's build, the avatar must be the actor at its own size.
TEST_F(VmcAvatarTest, TakesTheActorsPoseWhateverItsNodes) {
  const std::set<std::string> optional = {"UpperChest", "Neck",     "LeftShoulder", "RightShoulder",
                                          "Jaw",        "LeftToes", "RightToes"};
  for (const auto& [file, settings] :
       std::vector<std::pair<AvatarFile, Settings>>{{{0, optional}, {}},
                                                    {{1}, {}},
                                                    {{1}, {{"upper_chest", "fold"}}},
                                                    {{1, optional}, {{"bones", "normalized"}}}}) {
    SCOPED_TRACE(testing::PrintToString(settings) + " VRM " + std::to_string(file.version));
    ActorPose actor = SampleActor(3, MakeRig(Layout()));
    for (const std::string& name : file.lacks) actor.pose[FindBone(name)].rotation.setIdentity();
    if (settings.contains("upper_chest")) actor.pose[FindBone("Chest")].rotation.setIdentity();
    if (settings.contains("upper_chest") || !file.lacks.empty())
      actor.pose[FindBone("UpperChest")].rotation.setIdentity();
    const json shown = Shown(actor, With(file, settings));
    EXPECT_EQ(shown["places"].size(), kBoneCount - file.lacks.size());
    for (const auto& item : shown["places"].items()) {
      Rigid3d expected = WorldFromJoint(actor, item.key());
      expected.translation *= kAvatarSize;
      EXPECT_THAT(BoneOf(shown, item.key()), IsPlacedAs(expected)) << item.key();
    }
  }
}

// Perception Neuron's thumbs rest along the fingers, and the avatar's 45 degrees off them.
TEST_F(VmcAvatarTest, PointsItsThumbsWhereTheActorDoes) {
  const ActorPose actor = SampleActor(4, MakeRig(neuron::LayoutOf(neuron::Variant::kStudio)));
  for (const int version : {0, 1}) {
    const json shown = Shown(actor, With({version, {"UpperChest", "Neck"}}));
    for (const auto& [side, x] : {std::pair<std::string, double>{"Left", 1}, {"Right", -1}}) {
      int number = 0;
      for (const char* bone : {"ThumbProximal", "ThumbIntermediate", "ThumbDistal"}) {
        const Quaterniond actors = WorldFromJoint(actor, side + "HandThumb" + std::to_string(++number)).rotation;
        EXPECT_THAT(BoneOf(shown, side + bone).rotation * Vector3d(x, 0, 1).normalized(),
                    IsWithin(1e-3, Vector3d(actors * Vector3d(x, 0, 0))))
            << side << bone;
      }
      for (const char* bone : {"Hand", "Foot"})
        EXPECT_LT(BoneOf(shown, side + bone).rotation.angularDistance(WorldFromJoint(actor, side + bone).rotation),
                  1e-3);
    }
  }
}

TEST_F(VmcAvatarTest, AnOrdinaryOneBlinksAndTalksAndPerfectSyncIsDrivenOnce) {
  const auto morphs = [&](const AvatarFile& file) {
    return Shown(SampleActor(), With(file))["morphs"].get<std::vector<float>>();
  };
  EXPECT_THAT(morphs({0, {}, {"a", "blink", "blink_l", "blink_r", "joy"}}), ElementsAre(0.5, 0, 0.25, 0, 0.375));
  EXPECT_THAT(morphs({1, {"blinkLeft", "JawOpen"}, {"aa", "blink", "blinkLeft", "JawOpen"}}),
              ElementsAre(0.5, 0.125, 0, 0));
  EXPECT_THAT(morphs({1, {}, {"aa", "blink", "blinkLeft", "happy", "JawOpen", "EYEBLINK_L", "MouthSmileRight"}}),
              ElementsAre(0, 0, 0, 0, 0.5, 0.25, 0.75));
}

TEST_F(VmcAvatarTest, NamesShapesAsGodotAndTheProtocolDo) {
  ActorPose actor = SampleActor();
  actor.face = {{"jawOpen", 0.5}, {"eyeBlink_L", 0.25}, {"happy", 1}, {"wink!", 0.75}};
  EXPECT_THAT(Shapes(actor, {}), UnorderedElementsAre(Pair("JawOpen", 0.5), Pair("EyeBlinkLeft", 0.25), Pair("Joy", 1),
                                                      Pair("wink!", 0.75)));
  actor.face.resize(2);
  const auto with = [](const char* talk, const char* blink) {
    return UnorderedElementsAre(Pair("JawOpen", 0.5), Pair("EyeBlinkLeft", 0.25), Pair(talk, 0.5), Pair(blink, 0.25));
  };
  EXPECT_THAT(Shapes(actor, {{"presets", "on"}}), with("A", "Blink_L"));
  const AvatarFile ordinary{1, {}, {"aa", "blinkLeft"}};
  EXPECT_THAT(Shapes(actor, With(ordinary)), with("A", "Blink_L"));
  EXPECT_THAT(Shapes(actor, With(ordinary, {{"preset_names", "vrm1"}})), with("aa", "blinkLeft"));
  EXPECT_EQ(Shapes(actor, With(ordinary, {{"presets", "off"}})).size(), 2);
}

TEST_F(VmcAvatarTest, FollowsAFaceWhoseShapesChange) {
  const auto encoder = MakeEncoder({.settings = {{"presets", "on"}}});
  const auto sent = [&](std::vector<BlendShape> face) {
    ActorPose actor = SampleActor();
    actor.face = std::move(face);
    Messages datagrams;
    encoder->Encode(actor, datagrams);
    return Sent(datagrams, kWeightAddress);
  };
  EXPECT_THAT(sent({{"jawOpen", 1}}).at("A"), ElementsAre(1));
  EXPECT_THAT(sent({{"jawOpen", 0.5}}).at("A"), ElementsAre(0.5));
  EXPECT_THAT(sent({{"mouthPucker", 0.5}}), ElementsAre(testing::Key("MouthPucker"), testing::Key("U")));
  EXPECT_THAT(sent({}), IsEmpty());
}

TEST_F(VmcAvatarTest, HasAPropInItsOwnHandThoughTheActorsArmIsLonger) {
  Skeleton long_armed = Layout();
  long_armed.joints[LayoutRoles()[Role::kRightHand]].offset *= 1.5;
  const auto sent = [&](const Skeleton& skeleton) {
    const ActorPose actor = WithSword(SampleActor(1, MakeRig(skeleton)));
    return Sent(harness::SendOverLoopback("vmc", {.settings = With({}, {})}, actor), "/VMC/Ext/Tra/Pos").at("Sword");
  };
  EXPECT_THAT(sent(long_armed), Pointwise(FloatNear(1e-4F), sent(Layout())));
}

TEST_F(VmcAvatarTest, GetsPropsAndOnRequestTheCameraAtItsOwnSize) {
  ActorPose actor = SampleActor(1, MakeRig(Layout()));
  actor.props = {{"sword", {TurnDegrees(60, Vector3d::UnitZ()), {1, 2, 3}}}};
  // On the actor's left and looking at them: along -X for us, and along +X in Unity.
  const ShownCamera camera{{TurnDegrees(90, Vector3d::UnitY()), {4, 1, 0}}, ToRadians(50)};
  EXPECT_THAT(Sent(harness::SendOverLoopback("vmc", {}, actor, camera), "/VMC/Ext/Cam"), IsEmpty());
  const Settings on = {{"camera", "on"}};
  EXPECT_THAT(Sent(harness::SendOverLoopback("vmc", {.settings = on}, actor), "/VMC/Ext/Cam"), IsEmpty());
  for (const auto& [settings, size] : {std::pair{on, 1.0F}, {With({}, on), static_cast<float>(kAvatarSize)}}) {
    const Messages datagrams = harness::SendOverLoopback("vmc", {.settings = settings}, actor, camera);
    EXPECT_THAT(Sent(datagrams, "/VMC/Ext/Tra/Pos").at("sword"),
                Pointwise(FloatNear(1e-4F), std::vector<float>{-size, 2 * size, 3 * size, 0, 0, -0.5, 0.866}));
    const std::vector<float> sent = Sent(datagrams, "/VMC/Ext/Cam").at("Camera");
    EXPECT_THAT(Vector3d(sent[0], sent[1], sent[2]), IsWithin(1e-4, Vector3d(-4 * size, size, 0)));
    EXPECT_LT(Quaterniond(sent[6], sent[3], sent[4], sent[5]).angularDistance(TurnDegrees(90, Vector3d::UnitY())),
              1e-4);
    EXPECT_FLOAT_EQ(sent.at(7), 50);
  }
  for (char letter = 'a'; letter <= 'z'; ++letter) actor.props.push_back({std::string(kLongestName, letter)});
  const Messages datagrams = harness::SendOverLoopback("vmc", {.settings = on}, actor, camera);
  EXPECT_EQ(Sent(datagrams, "/VMC/Ext/Tra/Pos").size(), actor.props.size());
  EXPECT_THAT(datagrams, testing::Each(testing::SizeIs(testing::Le(1472))));
}

}  // namespace
}  // namespace driftless::vmc::avatar_test
