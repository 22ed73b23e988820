// Props, and streams that have only a face or gloves.

#include <nlohmann/json.hpp>

#include "tests/drivers/suits/harness.h"
#include "tests/motion/rig/sample_props.h"

namespace driftless::harness::props_test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

auto IsCalled(const char* name) { return Field(&Prop::name, name); }

ActorPose WithProps(std::size_t count) {
  ActorPose actor = WithSword(SampleActor());
  actor.props.resize(count, Prop(actor.props[0]));
  return actor;
}

TEST(Props, SurviveEachStreamThatHasThemAndTheOthersSaySo) {
  const ActorPose sent = WithSword(SampleActor());
  for (const Dialect& dialect : AllDialects()) {
    if (dialect.protocol->name == "vmc") continue;  // They only go out.
    SCOPED_TRACE(dialect.Name());
    const ActorPose received = dialect.DecodeOne(dialect.Encode(sent));
    if (std::ranges::count(dialect.protocol->make_encoder(dialect.options)->Dropped(sent), "the props") > 0) continue;
    ASSERT_THAT(received.props, ElementsAre(IsCalled("Sword")));
    EXPECT_THAT(received.props[0].world_from_prop, IsPlacedAs(sent.props[0].world_from_prop));
    ExpectSameBody(received, sent);
  }
}

TEST(Props, HaveLimitsAndNamesOfTheirOwn) {
  const Dialect own = DialectOf("driftless"), rokoko = DialectOf("rokoko"), mvn = DialectOf("mvn");
  EXPECT_THAT(own.DecodeOne(own.Encode(WithProps(2))).props, ElementsAre(IsCalled("Sword"), IsCalled("Sword2")));
  const ActorPose many = WithProps(kMostActorProps + 1);
  EXPECT_THAT(own.Decode(own.Encode(many)).faults, ElementsAre(HasSubstr("more than 16 props")));
  const Decoded decoded = rokoko.Decode(rokoko.Encode(many));
  EXPECT_EQ(decoded.poses.at(0).props.size(), kMostActorProps);
  EXPECT_THAT(decoded.notes, ElementsAre(HasSubstr("more than 16 props")));
  EXPECT_EQ(mvn.DecodeOne(mvn.Encode(many)).props.size(), 4);
  EXPECT_THAT(mvn.protocol->make_encoder({})->Dropped(many), testing::Contains("the props after the first 4"));
}

TEST(Props, LieBetweenMvnsBodyAndFingersAndComeAndGoWithoutANewRig) {
  const Dialect mvn = DialectOf("mvn");
  const auto encoder = mvn.protocol->make_encoder({});
  Messages messages;
  encoder->Encode(SampleActor(), messages);
  encoder->Encode(WithSword(SampleActor()), messages);
  const std::string& pose = messages.back();
  EXPECT_EQ(pose.substr(17, 3), "\x17\x01\x28");
  EXPECT_EQ(pose[24 + 23 * 32 + 3], 24);
  const Decoded decoded = mvn.Decode(messages);
  ASSERT_EQ(decoded.poses.size(), 2);
  EXPECT_EQ(decoded.poses[0].rig, decoded.poses[1].rig);
  EXPECT_THAT(decoded.poses[1].props, ElementsAre(IsCalled("Sword")));
  EXPECT_THAT(mvn.DecodeOne({pose}).props, ElementsAre(IsCalled("Prop1")));
}

TEST(Props, OfARokokoSceneStayWithAnActorUntilAnotherTakesThem) {
  const Dialect rokoko = DialectOf("rokoko");
  const auto scene_of = [&](const ActorPose& actor) { return json::parse(rokoko.Encode(actor).back()); };
  const ActorPose ada = WithSword(SampleActor());
  ActorPose bo = ada;
  bo.name = "Bo";
  bo.pose[0].translation.x() += 4;
  Messages messages;
  for (const double way_m : {0.0, 3.0, 4.0, 1.0}) {
    bo.props[0].world_from_prop.translation.x() = ada.props[0].world_from_prop.translation.x() + way_m;
    json scene = scene_of(bo);
    scene["scene"]["actors"].push_back(scene_of(ada)["scene"]["actors"][0]);
    messages.push_back(scene.dump());
  }
  std::vector<std::string> owners;
  for (const ActorPose& actor : rokoko.Decode(messages).poses)
    owners.insert(owners.end(), actor.props.size(), actor.name);
  EXPECT_THAT(owners, ElementsAre("Ada", "Ada", "Bo", "Bo"));
}

TEST(Parts, OfRokokoNeedNoBodyIfTheyJoinAnActor) {
  const Dialect joining = DialectOf("rokoko", {.joins = true});
  json scene = json::parse(joining.Encode(SampleActor()).back());
  json& actor = scene["scene"]["actors"][0];
  actor["meta"]["hasBody"] = false;
  actor["body"].erase("hip");
  const auto finger = [](const ActorPose& pose, const char* name) {
    return Rigid3d{(WorldFromJoint(pose, Role::kRightHand).Inverse() * WorldFromJoint(pose, name)).rotation};
  };
  EXPECT_THAT(finger(joining.DecodeOne({scene.dump()}), "rightRingDistal"),
              IsPlacedAs(finger(SampleActor(), "RightHandRing3")));
  actor.erase("body");
  EXPECT_EQ(joining.DecodeOne({scene.dump()}).face.size(), 3);
  EXPECT_THAT(DialectOf("rokoko").Decode({scene.dump()}).notes, ElementsAre(HasSubstr("joins =")));
}

TEST(Parts, OfVmcMayBeBlendShapesAlone) {
  using std::string_literals::operator""s;
  const std::string value = "/VMC/Ext/Blend/Val\0\0,sf\0Joy\0\x3F\0\0\0"s,
                    apply = "/VMC/Ext/Blend/Apply\0\0\0\0,\0\0\0"s;
  Decoded decoded;
  const auto decoder = DialectOf("vmc", {.joins = true}).Decoder();
  for (const std::string& message : {value, apply}) decoder->Decode(message, decoded);
  EXPECT_THAT(decoded.poses, ElementsAre(Field(&ActorPose::face, ElementsAre(BlendShape{"Joy", 0.5}))));
  EXPECT_THAT(DialectOf("vmc").Decode(Messages(20, apply)).notes, ElementsAre(HasSubstr("set joins")));
}

}  // namespace
}  // namespace driftless::harness::props_test
