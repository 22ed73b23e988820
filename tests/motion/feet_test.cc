#include <functional>

#include "formats/import/joint_map.h"
#include "motion/feet/foot_lock.h"
#include "motion/feet/live_foot_lock.h"
#include "tests/motion/sample_clips.h"

namespace driftless {
namespace {

using Eigen::Vector3d;
using enum Role;

constexpr int kFrames = 180;
constexpr int kSettled = 20;  // Frames that the live lock may take to catch a foot.

SuitRecording SuitOf(const Skeleton& skeleton, int frames = 0) {
  return {.clip = StillClip(skeleton, frames),
          .humanoid = FindRoles(skeleton, std::nullopt),
          .standing_pose = ZeroPose(skeleton),
          .height_m = kPersonHeightM};
}

// Turns a leg's joints forwards and backwards: the foot ends up pitched by `foot_deg`, toes down.
void BendLeg(const Humanoid& joints, Role upper_leg, double thigh_deg, double knee_deg, double foot_deg, Pose& pose) {
  const std::array degrees = {thigh_deg, knee_deg, foot_deg - thigh_deg - knee_deg};
  for (int bone = 0; bone < 3; ++bone) {
    pose[joints[kAllRoles[static_cast<int>(upper_leg) + bone]]].rotation =
        TurnDegrees(degrees[bone], Vector3d::UnitX());
  }
}

// Roughly what an error of the root looks like.
Vector3d Wobble(double time_s) {
  return {0.01 * std::sin(5 * time_s), 0.003 * std::sin(9 * time_s), 0.02 * std::sin(3 * time_s)};
}

enum class Mode { kOffline, kLive };

class FeetTest : public testing::TestWithParam<Mode> {
 protected:
  // Films a person with bent knees whom `act` moves, and locks the feet.
  void Lock(const std::function<void(double time_s, Pose&)>& act, const Skeleton& skeleton = PersonSkeleton()) {
    suit_ = SuitOf(skeleton, kFrames);
    for (int frame = 0; frame < kFrames; ++frame) {
      Pose pose = suit_.standing_pose;
      for (const Role leg : {kLeftUpperLeg, kRightUpperLeg}) BendLeg(suit_.humanoid, leg, -20, 40, 0, pose);
      act(frame / 60.0, pose);
      for (int joint = 0; joint < std::ssize(pose); ++joint) suit_.clip.SetJoint(frame, joint, pose[joint]);
    }
    locked_ = suit_.clip;
    if (GetParam() == Mode::kOffline) {
      contacts_ = LockFeet(locked_, suit_);
      EXPECT_EQ(contacts_, FindContacts(suit_.clip, suit_));
      return;
    }
    contacts_.clear();
    LiveFootLock lock(suit_, FootLocking::kOn), only_contacts(suit_, FootLocking::kOff);
    Pose pose;
    for (int frame = 0; frame < kFrames; ++frame) {
      suit_.clip.GetPose(frame, pose);
      contacts_.push_back(only_contacts.Apply(pose, 1 / 60.0));
      EXPECT_EQ(lock.Apply(pose, 1 / 60.0), contacts_.back());
      for (int joint = 0; joint < std::ssize(pose); ++joint) locked_.SetJoint(frame, joint, pose[joint]);
    }
  }

  Rigid3d World(const Clip& clip, int frame, Role role) const {
    Pose pose;
    clip.GetPose(frame, pose);
    return WorldPoses(clip.skeleton(), pose)[suit_.humanoid[role]];
  }
  Vector3d Shift(int frame, Role role) const {
    return World(locked_, frame, role).translation - World(suit_.clip, frame, role).translation;
  }
  // The length of the path of a point on the left foot.
  double Travel(const Clip& clip, const Vector3d& in_foot = Vector3d::Zero()) const {
    double travel_m = 0;
    for (int frame = kSettled; frame + 1 < kFrames; ++frame) {
      travel_m += (World(clip, frame + 1, kLeftFoot) * in_foot - World(clip, frame, kLeftFoot) * in_foot).norm();
    }
    return travel_m;
  }
  double Share(bool Contacts::* limb) const {
    return std::ranges::count(contacts_, true, limb) / static_cast<double>(kFrames);
  }
  // Moves the root so that a point of a joint is at `place`.
  void Pin(Role role, const Vector3d& in_joint, const Vector3d& place, Pose& pose) const {
    pose[0].translation += place - WorldPoses(suit_.clip.skeleton(), pose)[suit_.humanoid[role]] * in_joint;
  }

  SuitRecording suit_ = SuitOf(PersonSkeleton());
  Clip locked_ = suit_.clip;
  std::vector<Contacts> contacts_;
};

Skeleton WithChannels(std::string_view joint, std::vector<Channel> channels) {
  Skeleton skeleton = PersonSkeleton();
  skeleton.joints[JointNamed(skeleton, joint)].channels = std::move(channels);
  return skeleton;
}

Skeleton WithTwistJoints() {
  Skeleton skeleton = PersonSkeleton();
  for (const char* name : {"LeftLeg", "LeftFoot"}) {
    const int at = JointNamed(skeleton, name);
    skeleton.joints[at].offset /= 2;
    Joint twist = skeleton.joints[at];
    twist.name = "Twist" + std::to_string(at);
    twist.end_site.reset();
    for (Joint& joint : skeleton.joints) joint.parent += joint.parent >= at ? 1 : 0;
    skeleton.joints[at].parent = at;
    skeleton.joints.insert(skeleton.joints.begin() + at, twist);
  }
  return skeleton;
}

TEST_P(FeetTest, HoldsFeetOnAStairByTheLegsAlone) {
  using enum Channel;
  for (const Skeleton& skeleton : {PersonSkeleton(), WithTwistJoints(), WithChannels("LeftLeg", {kXrotation}),
                                   WithChannels("LeftLeg", {kYrotation, kXrotation})}) {
    Lock([](double time_s, Pose& pose) { pose[0].translation += Vector3d(0, 0.6, 0) + Wobble(time_s); }, skeleton);
    EXPECT_LT(Travel(locked_), 0.15 * Travel(suit_.clip));
    EXPECT_GT(Share(&Contacts::left_foot), 0.95);
    EXPECT_EQ(Share(&Contacts::left_hand), 0);
    for (int frame = 0; frame < kFrames; frame += 7) {
      for (const Role role : {kHips, kHead, kLeftUpperLeg, kRightHand}) EXPECT_LT(Shift(frame, role).norm(), 1e-9);
      EXPECT_LT(World(locked_, frame, kLeftFoot).rotation.vec().norm(), 1e-6);
    }
  }
}

TEST_P(FeetTest, LeavesALegThatLacksTheChannels) {
  Lock([](double time_s, Pose& pose) { pose[0].translation += Wobble(time_s); },
       WithChannels("LeftFoot", {Channel::kXrotation}));
  EXPECT_LT(Shift(100, kLeftFoot).norm(), 1e-9);
  EXPECT_GT(Shift(100, kRightFoot).norm(), 0.005);
}

TEST_P(FeetTest, LeavesASlide) {
  Lock([](double time_s, Pose& pose) { pose[0].translation.z() += 0.6 * time_s; });
  EXPECT_EQ(Share(&Contacts::left_foot), 0);
  EXPECT_LT(Shift(100, kLeftFoot).norm(), 1e-6);
}

TEST_P(FeetTest, LetsGoOfASlowSlide) {
  Lock([](double time_s, Pose& pose) { pose[0].translation.z() += 0.15 * time_s; });
  EXPECT_LT(Share(&Contacts::left_foot), 0.45);
  EXPECT_LT(Shift(150, kLeftFoot).norm(), 0.04);
}

TEST_P(FeetTest, LeavesOneFootToShuffleBesideTheOther) {
  Lock([&](double time_s, Pose& pose) { BendLeg(suit_.humanoid, kLeftUpperLeg, -5 - 10 * time_s, 40, 0, pose); });
  EXPECT_EQ(Share(&Contacts::left_foot), 0);
  EXPECT_GT(Share(&Contacts::right_foot), 0.95);
  EXPECT_NEAR(Travel(locked_), Travel(suit_.clip), 0.01);
}

TEST_P(FeetTest, PivotsOnTheBallOrTheHeel) {
  for (const auto& [pivot_z_m, pitch_deg] : {std::pair(0.15, 25), {-0.05, -25}}) {
    const Vector3d pivot(0, -0.08, pivot_z_m);
    Lock([&, pitch = pitch_deg](double time_s, Pose& pose) {
      for (const Role leg : {kLeftUpperLeg, kRightUpperLeg}) {
        BendLeg(suit_.humanoid, leg, -25, 50, pitch * (1 - std::cos(9 * time_s)), pose);
      }
      Pin(kLeftFoot, pivot, Vector3d::Zero(), pose);
    });
    EXPECT_GT(Share(&Contacts::left_foot), 0.9);
    EXPECT_LT(Travel(locked_, pivot), 0.3 * Travel(locked_)) << pivot_z_m;
  }
}

TEST_P(FeetTest, NeitherPopsNorLingersAroundAStep) {
  Lock([&](double time_s, Pose& pose) {
    const double lift = std::pow(std::sin(std::numbers::pi * std::clamp((time_s - 1) / 0.8, 0.0, 1.0)), 2);
    BendLeg(suit_.humanoid, kLeftUpperLeg, -20 - 40 * lift, 40 + 50 * lift, 0, pose);
    pose[0].translation += Wobble(time_s);
  });
  EXPECT_TRUE(contacts_[50].left_foot && !contacts_[72].left_foot && contacts_[130].left_foot);
  EXPECT_LT(Shift(96, kLeftFoot).norm(), 0.005);
  for (int frame = 1; frame < kFrames; ++frame) {
    EXPECT_LT((Shift(frame, kLeftFoot) - Shift(frame - 1, kLeftFoot)).norm(), 0.005) << frame;
  }
}

TEST_P(FeetTest, NeitherSnapsNorOverstretchesAStraightKnee) {
  Lock([&](double time_s, Pose& pose) {
    BendLeg(suit_.humanoid, kLeftUpperLeg, 0, 0, 0, pose);
    pose[0].translation.y() += 0.01 * std::sin(5 * time_s);
  });
  const auto bend_deg = [&](int frame) {
    return ToDegrees(2 * std::asin(locked_.GetJoint(frame, suit_.humanoid[kLeftLowerLeg]).rotation.x()));
  };
  for (int frame = 1; frame < kFrames; ++frame) {
    EXPECT_GT(bend_deg(frame), -1e-3);
    EXPECT_LT(std::abs(bend_deg(frame) - bend_deg(frame - 1)), 1.5);
  }
}

TEST_P(FeetTest, AHandBearsOnTheFloorOrWhereTheBodyMovesAboutIt) {
  Lock([&](double, Pose& pose) {
    pose[0].rotation = TurnDegrees(-90, Vector3d::UnitZ());
    Pin(kLeftHand, Vector3d::Zero(), {0, 0.05, 0}, pose);
  });
  EXPECT_GT(Share(&Contacts::left_hand), 0.95);
  EXPECT_EQ(Share(&Contacts::right_hand), 0);

  Lock([&](double time_s, Pose& pose) {
    pose[suit_.humanoid[kLeftUpperArm]].rotation = TurnDegrees(70 - 30 * time_s, Vector3d::UnitZ());
    Pin(kLeftHand, Vector3d::Zero(), {0, 2.2, 0}, pose);
  });
  EXPECT_GT(Share(&Contacts::left_hand), GetParam() == Mode::kLive ? 0.8 : 0.95);
  EXPECT_EQ(Share(&Contacts::right_hand), 0);
}

INSTANTIATE_TEST_SUITE_P(, FeetTest, testing::Values(Mode::kOffline, Mode::kLive),
                         [](const auto& test) { return test.param == Mode::kLive ? "Live" : "Offline"; });

TEST(LockFeetTest, SkipsARestPoseAndAcceptsAnyLength) {
  for (int frames = 1; frames < 5; ++frames) {
    SuitRecording suit = SuitOf(PersonSkeleton(), frames);
    suit.first_motion_frame = 1;
    suit.clip.SetJoint(0, 0, {.translation = {0.001, 0.94, 0}});
    Clip clip = suit.clip;
    EXPECT_EQ(std::ssize(LockFeet(clip, suit)), frames - 1);
    for (int frame = 0; frame < frames; ++frame) {
      EXPECT_THAT(WorldPosition(clip, frame, "LeftFoot"), IsWithin(1e-9, WorldPosition(suit.clip, frame, "LeftFoot")));
    }
  }
}

TEST(LiveFootLockTest, SurvivesARepeatedTimeAndForgetsOverAGap) {
  const SuitRecording suit = SuitOf(PersonSkeleton());
  LiveFootLock lock(suit, FootLocking::kOn);
  const auto apply = [&](double step_s) {
    Pose pose = suit.standing_pose;
    return lock.Apply(pose, step_s).left_foot;
  };
  for (int frame = 0; frame < kSettled; ++frame) apply(0.01);
  EXPECT_TRUE(apply(0));
  EXPECT_TRUE(apply(0.02));
  EXPECT_FALSE(apply(1));
}

}  // namespace
}  // namespace driftless
