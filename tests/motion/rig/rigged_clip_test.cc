#include "motion/rig/rigged_clip.h"

#include "formats/import/suit_file.h"
#include "motion/joint_names.h"
#include "motion/rig/rig_mapper.h"
#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

SuitRecording RecordingOf(const Clip& clip) {
  return MakeSuitRecording(clip, RecognizeRoles(clip.skeleton()), "take.bvh");
}

ActorPose FrameOf(const RiggedClip& rigged, int frame) {
  ActorPose actor{.rig = rigged.rig()};
  rigged.GetPose(frame, actor.pose);
  return actor;
}

void ExpectPlacesKept(const SuitRecording& recording, const RiggedClip& rigged, int frame) {
  const ActorPose actor = FrameOf(rigged, frame);
  for (const Joint& joint : actor.rig->skeleton.joints) {
    EXPECT_THAT(WorldFromJoint(actor, joint.name).translation,
                IsWithin(1e-6, WorldPosition(recording.clip, frame, joint.name)))
        << joint.name;
  }
}

// One performance, written on a skeleton whose zero pose is `rest`, under a moving reference node.
Clip Rewritten(const std::vector<Pose>& frames, const Pose& rest) {
  Skeleton skeleton = SampleRig()->skeleton;
  const std::vector<Rigid3d> world = WorldPoses(skeleton, rest);
  for (std::size_t index = 0; index < rest.size(); ++index) {
    Joint& joint = skeleton.joints[index];
    if (index > 0) joint.offset = world[joint.parent].rotation * joint.offset;
    if (joint.end_site) joint.end_site = world[index].rotation * *joint.end_site;
    ++joint.parent;
  }
  skeleton.joints.insert(skeleton.joints.begin(), Joint{.name = "Reference", .channels = skeleton.joints[0].channels});
  Clip clip = StillClip(skeleton, frames.size());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    std::vector<Rigid3d> posed = WorldPoses(SampleRig()->skeleton, frames[frame]);
    for (std::size_t joint = 0; joint < posed.size(); ++joint)
      posed[joint].rotation *= world[joint].rotation.conjugate();
    posed.insert(posed.begin(), {HeadingRotation(frame + 1), {1, 0, 2}});
    clip.SetJoint(frame, 0, posed[0]);
    for (std::size_t joint = 1; joint < posed.size(); ++joint) {
      clip.SetJoint(frame, joint, posed[skeleton.joints[joint].parent].Inverse() * posed[joint]);
    }
  }
  return clip;
}

TEST(RiggedClipTest, AnyRestPoseGivesTheSameRotations) {
  struct Rest {
    double arms_deg, legs_deg, heading_deg;
    bool is_first_frame = false;  // The zero pose is then a tangle.
  };
  const ActorPose truth = SampleActor();
  const Humanoid& roles = truth.rig->humanoid;
  for (const Rest& how :
       std::vector<Rest>{{0, 0, 0}, {45, 0, 0}, {90, 0, 180}, {0, 20, 0}, {0, 0, -90}, {60, 0, 7, true}}) {
    SCOPED_TRACE(testing::Message() << how.arms_deg << " " << how.legs_deg << " " << how.heading_deg);
    Pose rest = ZeroPose(truth.rig->skeleton);
    rest[0].rotation = HeadingRotation(ToRadians(how.heading_deg));
    for (const auto& [role, degrees] : {std::pair{Role::kLeftUpperArm, -how.arms_deg},
                                        {Role::kRightUpperArm, how.arms_deg},
                                        {Role::kLeftUpperLeg, how.legs_deg},
                                        {Role::kRightUpperLeg, -how.legs_deg}}) {
      rest[roles[role]].rotation = TurnDegrees(degrees, Eigen::Vector3d::UnitZ());
    }
    std::vector<Pose> frames(8, truth.pose);
    if (how.is_first_frame) {
      frames[0] = rest;
      rest = SampleActor(5).pose;
      rest[1].rotation = TurnDegrees(180, Eigen::Vector3d::UnitZ());
    }
    const SuitRecording recording = RecordingOf(Rewritten(frames, rest));
    const RiggedClip rigged(recording);
    ASSERT_EQ(rigged.rig()->skeleton.joints.size(), truth.pose.size());
    EXPECT_NEAR(rigged.rig()->height_m, kPersonHeightM, 1e-6);
    const Pose pose = FrameOf(rigged, 3).pose;
    for (std::size_t joint = 0; joint < pose.size(); ++joint)
      ASSERT_THAT(pose[joint], IsPlacedAs(truth.pose[joint])) << joint;
  }
}

class RecordedRigTest : public testing::TestWithParam<std::pair<const char*, bool>> {};

TEST_P(RecordedRigTest, KeepsPlacesAndMapsOntoAnotherLayout) {
  const auto [file, rests_in_t_pose] = GetParam();
  DRIFTLESS_SKIP_WITHOUT_SHARED(file);
  const SuitRecording recording = LoadSuitRecording(SharedPath(file));
  const RiggedClip rigged(recording);
  const Rig& rig = *rigged.rig();
  EXPECT_NEAR(rig.height_m, recording.height_m, 0.01);
  const int frame = recording.clip.frame_count() / 2;
  ExpectPlacesKept(recording, rigged, frame);
  const Pose pose = FrameOf(rigged, frame).pose;
  for (int joint = 0; rests_in_t_pose && joint < std::ssize(pose); ++joint) {
    EXPECT_THAT(pose[joint], IsPlacedAs(recording.clip.GetJoint(frame, joint)));
  }

  const RigMapper mapper(rigged.rig(), SampleSkeleton());
  const auto source_of = [&](const char* name) { return mapper.SourceOf(JointNamed(mapper.skeleton(), name)); };
  EXPECT_EQ(source_of("LeftShoulder"), rig.skeleton.joints[rig.humanoid[Role::kLeftUpperArm]].parent);
  EXPECT_EQ(source_of("Spine2"), rig.skeleton.joints[source_of("LeftShoulder")].parent);
  EXPECT_EQ(source_of("Neck"), rig.humanoid[Role::kNeck]);
  if (const int knuckle = source_of("RightHandRing1"); rig.skeleton.joints.size() > 50) {
    EXPECT_THAT(rig.skeleton.joints.at(knuckle).name, testing::AnyOf("RightHandRing1", "RightFinger4Proximal"));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Shared, RecordedRigTest,
    testing::Values(std::pair{"captures/mocopi/jump.bvh", true},
                    std::pair{"captures/neuron/axis_neuron_disp_2frames.bvh", true},
                    std::pair{"captures/neuron/axis_neuron_nodisp.bvh", true},
                    std::pair{"captures/rokoko/Walking_1.bvh", false}, std::pair{"captures/xsens/test_mocap.bvh", true},
                    std::pair{"takes/walk/suit.bvh", true}, std::pair{"takes/jumps/suit.bvh", true},
                    std::pair{"takes/climb/suit.bvh", true}, std::pair{"takes/glide/suit.bvh", true},
                    std::pair{"takes/cartwheel/suit.bvh", true}, std::pair{"takes/clutter/suit.bvh", true},
                    std::pair{"takes/keyed/suit.bvh", true}, std::pair{"takes/real-beam-1/suit.bvh", true},
                    std::pair{"takes/real-walk/suit.bvh", true}));

}  // namespace
}  // namespace driftless
