#include "tracking/body/body.h"

#include "tests/tracking/stage.h"
#include "tracking/chamfer/body_mesh.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

TEST(Body, BendingAnElbowMovesTheForearmFullyAndTheElbowByHalf) {
  const SuitRecording suit = AsSuit(WalkingClip());
  const Body body(suit);
  const int forearm = suit.humanoid[Role::kLeftLowerArm];
  const Eigen::Quaterniond bend = TurnDegrees(-90, Vector3d::UnitY());
  PosedBody posed{.parent_from_joint = suit.standing_pose};
  posed.parent_from_joint[forearm].rotation = bend;
  body.Apply(posed);

  const Vector3d elbow = posed.suit_from_joint[forearm].translation;
  const std::vector<Vector3d> skinned = SkinnedVertices(body, posed);
  int at_elbow = 0;
  for (std::size_t i = 0; i < skinned.size(); ++i) {
    const Vector3d from_elbow = body.vertices()[i].rest - elbow;
    const double share = std::abs(from_elbow.x()) < 0.01 ? 0.5 : (from_elbow.x() > 0 ? 1 : 0);
    at_elbow += share == 0.5 ? 1 : 0;
    EXPECT_THAT(skinned[i] + posed.centre_in_suit,
                IsWithin(1e-5, Vector3d(elbow + share * (bend * from_elbow) + (1 - share) * from_elbow)));
  }
  EXPECT_GE(at_elbow, 16);
}

TEST(Body, HasItsCentreOfMassJustAboveTheHips) {
  const SuitRecording suit = AsSuit(WalkingClip());
  PosedBody posed{.parent_from_joint = suit.standing_pose};
  Body(suit).Apply(posed);
  EXPECT_THAT(posed.centre_in_suit, IsWithin(0.05, Vector3d(0, 0.58 * kPersonHeightM, 0)));
  EXPECT_NEAR(posed.Drop(), posed.centre_in_suit.y(), 0.015);
}

TEST(Body, ASuitColourLeavesOutHeadAndHands) {
  const Body body(AsSuit(WalkingClip()), Coverage::kSuitOnly);
  SkinnedMesh mesh;
  UpdateMesh(body, mesh);
  for (const MeshEdge& edge : mesh.edges) {
    const Float3 rest = mesh.vertices[edge.from].rest;
    if (rest.y > 1.6 || std::abs(rest.x) > 0.78) {
      EXPECT_EQ(edge.part, kUnseenPart);
    } else if (rest.y < 1.3) {
      EXPECT_NE(edge.part, kUnseenPart);
    }
  }
}

// Each spine joint could become a bone, and a back end takes only kMaxBones.
TEST(Body, ASpineOfAHundredJointsNeedsFewBones) {
  Skeleton skeleton = PersonSkeleton();
  const int spine = JointNamed(skeleton, "Spine");
  constexpr int kExtra = 100;
  for (Joint& joint : skeleton.joints) joint.parent += joint.parent >= spine ? kExtra : 0;
  skeleton.joints[spine].offset /= kExtra + 1;
  for (int i = 0; i < kExtra; ++i) {
    Joint vertebra = skeleton.joints[spine];
    vertebra.name = "Vertebra" + std::to_string(i);
    vertebra.parent = spine + i;
    skeleton.joints.insert(skeleton.joints.begin() + spine + i + 1, vertebra);
  }
  const SuitRecording suit = AsSuit(StillClip(skeleton, 2));
  PosedBody posed{.parent_from_joint = suit.standing_pose};
  Body(suit).Apply(posed);
  EXPECT_LE(posed.body_from_rest.size(), kMaxBones);
}

// Three seconds of turning on the spot, further turned by `extra_deg` at each frame.
SuitRecording Turning(const std::function<double(int frame)>& extra_deg) {
  Clip clip = StillClip(PersonSkeleton(), 180);
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    clip.SetJoint(frame, 0, {TurnDegrees(frame + extra_deg(frame), Vector3d::UnitY()), {1, 0.95, 0}});
  }
  return AsSuit(clip);
}

TEST(SuitEpochsTest, CarriesOnThroughARecalibrationOfOneFrameOrSeveral) {
  for (const int frames : {1, 2, 5}) {
    const SuitRecording suit = Turning([&](int frame) { return 140 * std::clamp((frame - 99.0) / frames, 0.0, 1.0); });
    const Performance performance(suit, Coverage::kWholeBody);
    EXPECT_EQ(performance.epochs().at(1).first_frame, 100);
    PosedBody posed;
    performance.PoseAt(suit.clip.TimeOf(150), posed);
    EXPECT_LT(posed.suit_from_joint[0].rotation.angularDistance(TurnDegrees(150, Vector3d::UnitY())), 0.01) << frames;
    EXPECT_THAT(posed.suit_from_joint[0].translation, IsWithin(0.001, Vector3d(1, 0.95, 0)));
  }
}

TEST(SuitEpochsTest, TakesNoDropoutForARecalibration) {
  EXPECT_EQ(FindEpochs(Turning([](int frame) { return frame > 100 && frame < 113 ? 100 - frame : 0; })).size(), 1);
}

}  // namespace
}  // namespace driftless
