#include "driftless/v1/pose_stream.pb.h"
#include "tests/drivers/suits/harness.h"

namespace driftless::harness::driftless_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A skeleton and its pose, to be changed and then decoded.
class DriftlessStream : public testing::Test {
 protected:
  DriftlessStream() {
    const Messages messages = udp_.Encode(actor_);
    EXPECT_TRUE(first_.ParseFromString(messages[0]) && second_.ParseFromString(messages[1]));
  }

  v1::Skeleton& skeleton() { return *first_.mutable_skeleton(); }
  v1::Pose& pose() { return *second_.mutable_pose(); }
  Messages Both() const { return {first_.SerializeAsString(), second_.SerializeAsString()}; }
  std::string FirstFault() const { return udp_.Decode(Both()).faults.at(0); }

  const Dialect udp_ = DialectOf("driftless"), tcp_ = DialectOf("driftless", {Transport::kTcp});
  ActorPose actor_ = SampleActor();
  v1::Envelope first_, second_;
};

TEST_F(DriftlessStream, CarriesEverything) {
  actor_.id = 3;
  actor_.time_code->drops_frames = true;
  actor_.status = {.state = TrackingState::kCoasting, .agreement = 0.75, .contacts = {true, false, false, true}};
  actor_.status.covariance << 1, 2, 3, 4, 5, 6, 7, 8, 9;
  for (const Dialect& dialect : {udp_, tcp_}) {
    const ActorPose received = dialect.DecodeOne(dialect.Encode(actor_));
    EXPECT_EQ(received.id, 3);
    EXPECT_EQ(received.name, "Ada");
    EXPECT_EQ(received.stamp.value, actor_.stamp.value);
    EXPECT_EQ(received.time_code, actor_.time_code);
    EXPECT_EQ(received.face, actor_.face);
    EXPECT_EQ(received.status.state, actor_.status.state);
    EXPECT_EQ(received.status.covariance, actor_.status.covariance);
    EXPECT_EQ(received.status.agreement, actor_.status.agreement);
    EXPECT_EQ(received.status.contacts, actor_.status.contacts);
    EXPECT_EQ(received.rig->humanoid.joints, actor_.rig->humanoid.joints);
    EXPECT_NEAR(received.rig->height_m, actor_.rig->height_m, 1e-6);
    for (int index = 0; index < std::ssize(actor_.pose); ++index) {
      const Joint &joint = received.rig->skeleton.joints.at(index), &sent = actor_.rig->skeleton.joints[index];
      EXPECT_EQ(joint.name, sent.name);
      EXPECT_EQ(joint.end_site.has_value(), sent.end_site.has_value());
      EXPECT_THAT(joint.offset, IsWithin(1e-6, sent.offset));
      EXPECT_THAT(received.pose[index], IsPlacedAs(actor_.pose[index]));
    }
  }
}

TEST_F(DriftlessStream, SpellsRolesAndStatesAsTheSchemaDoes) {
  for (const Role role : kAllRoles) {
    EXPECT_THAT(v1::Role_Name(skeleton().joints(actor_.rig->humanoid[role]).role()),
                testing::StrCaseEq("role_" + std::string(RoleName(role))));
  }
  for (const auto& [state, written] : {std::pair(TrackingState::kSearching, v1::Tracking::STATE_SEARCHING),
                                       std::pair(TrackingState::kTracking, v1::Tracking::STATE_TRACKING),
                                       std::pair(TrackingState::kCoasting, v1::Tracking::STATE_COASTING)}) {
    actor_.status.state = state;
    ASSERT_TRUE(second_.ParseFromString(udp_.Encode(actor_).back()));
    EXPECT_EQ(pose().tracking().state(), written);
  }
}

TEST_F(DriftlessStream, CountsEachActorsPoses) {
  const auto encoder = udp_.protocol->make_encoder({});
  std::vector<int> numbers;
  for (const int id : {0, 1, 0, 0, 1}) {
    actor_.id = id;
    Messages messages;
    encoder->Encode(actor_, messages);
    ASSERT_TRUE(second_.ParseFromString(messages.at(0)));
    numbers.push_back(pose().sequence());
  }
  EXPECT_THAT(numbers, ElementsAre(1, 1, 2, 3, 2));
}

TEST_F(DriftlessStream, NeedsOnlyRotationsAndUsualNames) {
  for (v1::Joint& joint : *skeleton().mutable_joints()) joint.clear_role();
  skeleton().mutable_joints(0)->clear_parent();
  pose().clear_time_ns();
  pose().clear_tracking();
  pose().mutable_translations()->Truncate(3);
  const ActorPose with_root = udp_.DecodeOne(Both());
  EXPECT_THAT(WorldFromJoint(with_root, Role::kLeftHand), IsPlacedAs(WorldFromJoint(actor_, Role::kLeftHand)));
  EXPECT_EQ(with_root.stamp.unit, SenderStamp::Unit::kNone);
  pose().clear_translations();
  EXPECT_THAT(udp_.DecodeOne(Both()).pose[0], IsAtCm(0, 94, 0));
}

TEST_F(DriftlessStream, TakesAnyNamesWithRoles) {
  for (int joint = 0; joint < skeleton().joints_size(); ++joint) {
    skeleton().mutable_joints(joint)->set_name("骨" + std::to_string(joint));
  }
  EXPECT_EQ(udp_.DecodeOne(Both()).rig->humanoid.joints, actor_.rig->humanoid.joints);
  skeleton().mutable_joints(actor_.rig->humanoid[Role::kHead])->clear_role();
  EXPECT_THAT(FirstFault(), HasSubstr("no joint known as head"));
  skeleton().mutable_joints(1)->set_role(v1::ROLE_HIPS);
  EXPECT_EQ(FirstFault(), R"(the joint "骨1" cannot be hips if "骨0" is hips)");
}

TEST_F(DriftlessStream, IgnoresWhatALaterSchemaMayAdd) {
  skeleton().mutable_joints(1)->set_role(static_cast<v1::Role>(99));
  pose().mutable_tracking()->set_state(static_cast<v1::Tracking::State>(99));
  v1::Pose::GetReflection()->MutableUnknownFields(&pose())->AddVarint(100, 1);
  Messages messages = Both();
  messages.emplace_back("\x08\x01\x7A\x02hi");  // Another kind of body.
  EXPECT_THAT(udp_.DecodeOne(messages).pose[0], IsPlacedAs(actor_.pose[0]));
}

TEST_F(DriftlessStream, NamesWhatItRefuses) {
  EXPECT_THAT(udp_.Decode({Both()[1]}).faults, ElementsAre("a pose of actor 0 came without its skeleton"));
  pose().mutable_tracking()->add_covariance(1);
  EXPECT_THAT(FirstFault(), HasSubstr("covariance has 10"));
  pose().add_translations(1);
  EXPECT_THAT(FirstFault(), HasSubstr("157 numbers in `translations` instead of 0, 3 or 156"));
  pose().add_rotations(1);
  EXPECT_THAT(FirstFault(), HasSubstr("209 numbers in `rotations`"));
  pose().set_skeleton_id(pose().skeleton_id() + 1);
  EXPECT_THAT(FirstFault(), HasSubstr("without its skeleton"));
  skeleton().mutable_joints(2)->set_parent(2);
  EXPECT_THAT(FirstFault(), HasSubstr(R"("Spine1" does not come before it)"));
  while (skeleton().joints_size() <= kMostRigJoints) skeleton().add_joints();
  EXPECT_THAT(FirstFault(), HasSubstr("257 joints"));
  first_.set_version(2);
  EXPECT_THAT(FirstFault(), HasSubstr("version 2"));
  first_.clear_version();
  EXPECT_THAT(FirstFault(), HasSubstr("version is not set"));
}

TEST_F(DriftlessStream, LimitsTheFace) {
  actor_.face.resize(kMostBlendShapes);
  EXPECT_THAT(udp_.Decode(udp_.Encode(actor_)).faults, IsEmpty());
  actor_.face.emplace_back();
  EXPECT_THAT(udp_.Decode(udp_.Encode(actor_)).faults, ElementsAre(HasSubstr("more than 256 blend shapes")));
}

TEST_F(DriftlessStream, KeepsTheRigOfARenamedActor) {
  Messages messages = Both();
  skeleton().set_actor_name("Bo");
  for (const std::string& message : Both()) messages.push_back(message);
  const Decoded decoded = udp_.Decode(messages);
  EXPECT_EQ(decoded.poses.at(1).name, "Bo");
  EXPECT_EQ(decoded.poses[1].rig, decoded.poses[0].rig);
}

TEST_F(DriftlessStream, PrintsNothingOfANameThatIsNotUtf8) {
  testing::internal::CaptureStderr();
  const Decoded decoded = udp_.Decode({ReplaceAll(Both()[0], "Ada", "A\xFF\xFF")});
  EXPECT_THAT(testing::internal::GetCapturedStderr(), IsEmpty());
  EXPECT_EQ(decoded.faults.size(), 1U);
}

TEST_F(DriftlessStream, FindsTheNextMessageAfterJunkOnTcp) {
  const std::string both = Join(tcp_.Encode(actor_));
  for (const char* junk : {"\xFF\xFF\xFF\xFF", "\x80\x80\x04", "GET / HTTP/1.1\r\n\r\n"}) {
    const Decoded decoded = tcp_.Decode({both, junk, both});
    EXPECT_EQ(decoded.faults.size(), 1U);
    EXPECT_EQ(decoded.poses.size(), 2U);
  }
}

}  // namespace
}  // namespace driftless::harness::driftless_test
