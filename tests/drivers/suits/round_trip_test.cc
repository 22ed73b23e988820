#include <set>

#include "motion/face_names.h"
#include "motion/rig/body_chains.h"
#include "tests/drivers/suits/harness.h"

namespace driftless::harness {
namespace {

// The joints that mean the same on every skeleton, with the finger bones from knuckle to tip.
std::map<std::string, int> CommonJoints(const Rig& rig) {
  std::map<std::string, int> joints;
  for (const Role role : kAllRoles) {
    if (rig.humanoid.Has(role)) joints.emplace(RoleName(role), rig.humanoid[role]);
  }
  const BodyChains chains = FindBodyChains(rig.skeleton, rig.humanoid);
  int count = 0;
  for (const BodyChains::Side& side : chains.sides) {
    for (const auto& finger : side.fingers) {
      for (const int joint : finger) {
        const std::string key = "finger bone " + std::to_string(count++);
        if (joint >= 0) joints.emplace(key, joint);
      }
    }
  }
  return joints;
}

// Sends a pose, and expects all of it back but for what the encoder says that it drops.
ActorPose ExpectToSurvive(const Dialect& dialect, const ActorPose& sent) {
  SCOPED_TRACE("through " + dialect.Name());
  ActorPose received = dialect.DecodeOne(dialect.Encode(sent));
  std::string dropped;
  for (const std::string& phrase : dialect.protocol->make_encoder(dialect.options)->Dropped(sent))
    dropped += phrase + ", ";
  const auto drops = [&](const std::string& thing) {
    return dropped.find(" " + thing + ",") != std::string::npos || dropped.find(" " + thing + " ") != std::string::npos;
  };

  const Pose expected = WorldPoses(sent.rig->skeleton, sent.pose);
  const Pose actual = WorldPoses(received.rig->skeleton, received.pose);
  const std::map<std::string, int> arrived = CommonJoints(*received.rig);
  for (const auto& [key, joint] : CommonJoints(*sent.rig)) {
    if (!arrived.contains(key)) {
      EXPECT_TRUE(drops(sent.rig->skeleton.joints[joint].name)) << key << " is not among " << dropped;
      continue;
    }
    EXPECT_THAT(actual[arrived.at(key)], IsAs(expected[joint], joint == 0 ? dialect.HasRoot() : dialect.HasLengths()))
        << key;
  }

  EXPECT_EQ(received.time_code.has_value(), sent.time_code && !drops("time code")) << dropped;
  if (sent.time_code && received.time_code) {
    const auto seconds = [](const TimeCode& code) {
      return (code.hours * 60 + code.minutes) * 60 + code.seconds + 1.0 * code.frames / code.frame_rate;
    };
    EXPECT_NEAR(seconds(*received.time_code), seconds(*sent.time_code), 0.001);
  }
  EXPECT_EQ(received.face.size(), drops("face") ? 0 : sent.face.size()) << dropped;
  for (std::size_t shape = 0; shape < std::min(sent.face.size(), received.face.size()); ++shape) {
    EXPECT_EQ(ShapeKey(received.face[shape].name), ShapeKey(sent.face[shape].name));
    EXPECT_NEAR(received.face[shape].weight, sent.face[shape].weight, 1e-5);
  }
  return received;
}

class EveryInput : public testing::TestWithParam<Dialect> {};
INSTANTIATE_TEST_SUITE_P(Suits, EveryInput, testing::ValuesIn(AllDialects()),
                         [](const auto& test) { return test.param.Name(); });

TEST_P(EveryInput, CarriesAnAsymmetricPoseToEveryOutput) {
  for (const bool has_fingers : {true, false}) {
    const ActorPose original = SampleActor(has_fingers ? 1 : 2, SampleRig(has_fingers ? 1 : 0.9, has_fingers));
    ActorPose in_server = ExpectToSurvive(GetParam(), original);
    in_server.stamp = original.stamp;
    for (const Dialect& output : AllDialects()) {
      if (output.protocol->output_name.empty()) continue;
      const ActorPose in_engine = ExpectToSurvive(output, in_server);
      const bool is_placed = GetParam().HasLengths() && output.HasLengths();
      for (const Role role : {Role::kHips, Role::kHead, Role::kLeftHand, Role::kRightHand, Role::kRightFoot}) {
        EXPECT_THAT(WorldFromJoint(in_engine, role), IsAs(WorldFromJoint(original, role), is_placed)) << output.Name();
      }
    }
  }
}

TEST_P(EveryInput, KeepsOneRigUntilTheActorChanges) {
  const Dialect& dialect = GetParam();
  const auto decoder = dialect.Decoder();
  const auto encoder = dialect.protocol->make_encoder(dialect.options);
  std::vector<SharedRig> rigs;
  double time_s = 0;
  for (const SharedRig& rig : {SampleRig(), SampleRig(0.8)}) {
    for (int frame = 0; frame < 40; ++frame) {
      ActorPose actor = SampleActor(frame, rig);
      actor.stamp.value = time_s += 0.01;
      Messages messages;
      if (frame % 10 == 0) encoder->Describe(actor, messages);
      encoder->Encode(actor, messages);
      const Decoded decoded = Feed(*decoder, messages);
      ASSERT_EQ(decoded.poses.size(), 1U) << testing::PrintToString(decoded.faults);
      if (rigs.empty() || rigs.back() != decoded.poses[0].rig) rigs.push_back(decoded.poses[0].rig);
    }
  }
  if (!dialect.HasLengths()) {
    EXPECT_EQ(rigs.size(), 1U);
  } else {
    ASSERT_EQ(rigs.size(), 2U);
    EXPECT_NEAR(rigs[0]->height_m, kPersonHeightM, 0.04);
    EXPECT_NEAR(rigs[1]->height_m, 0.8 * kPersonHeightM, 0.04);
  }
}

TEST_P(EveryInput, TellsActorsApartIfItHasRoomForSeveral) {
  const Dialect& dialect = GetParam();
  const auto encoder = dialect.protocol->make_encoder(dialect.options);
  const int count = dialect.protocol->has_one_actor ? 1 : 3;
  Messages messages;
  for (int turn = 0; turn < 2 * count; ++turn) {
    ActorPose actor = SampleActor(turn);
    actor.id = turn % count;
    actor.name += std::to_string(actor.id);
    actor.stamp.value += 0.01 * turn;
    if (turn < count) encoder->Describe(actor, messages);
    encoder->Encode(actor, messages);
  }
  const Decoded decoded = dialect.Decode(messages);
  ASSERT_EQ(std::ssize(decoded.poses), 2 * count);
  std::set<int> ids;
  for (int turn = 0; turn < 2 * count; ++turn) {
    const ActorPose& actor = decoded.poses[turn];
    ids.insert(actor.id);
    EXPECT_EQ(actor.id, decoded.poses[turn % count].id);
    EXPECT_THAT(actor.pose[0], IsAs(SampleActor(turn).pose[0], dialect.HasRoot()));
    EXPECT_TRUE(count == 1 || actor.name == "Ada" + std::to_string(turn % count)) << actor.name;
  }
  EXPECT_EQ(std::ssize(ids), count);
}

TEST(Protocols, AreFoundByEitherNameInAnyCase) {
  for (const char* name : {"xsens", "neuron", "rokoko", "mocopi", "vmc", "driftless"}) {
    ASSERT_NE(FindProtocol(name), nullptr) << name;
    EXPECT_EQ(FindProtocol(name)->name, name);
  }
  EXPECT_EQ(FindProtocol("MVN"), FindProtocol("xsens"));
  EXPECT_EQ(FindProtocol(""), nullptr);
  EXPECT_EQ(FindProtocol("vicon"), nullptr);
}

}  // namespace
}  // namespace driftless::harness
