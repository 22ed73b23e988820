#include <random>

#include "motion/edit/cartoon.h"
#include "motion/edit/springs.h"
#include "tests/motion/edit/sample_motions.h"

namespace driftless {
namespace {

TEST(Cartoon, AnArmWindsUpBeforeItMovesAndOvershootsAfter) {
  const SuitRecording wave = Animate(PersonSkeleton(), 2, [](double time_s, Pose& pose) {
    pose[4].rotation = TurnDegrees(60 * std::clamp((time_s - 0.8) / 0.4, 0.0, 1.0), Eigen::Vector3d::UnitZ());
  });
  const Clip styled = Exaggerate(wave, 1, 0.08);
  const auto angle_deg = [&](int frame) { return ToDegrees(AxisRadOf(styled.GetJoint(frame, 4).rotation).z()); };
  // At a corner the smoothed acceleration is the change of velocity, 150 degrees a second, over sigma root 2 pi.
  const double expected_deg = 150 * 0.08 / std::sqrt(2 * std::numbers::pi);
  EXPECT_NEAR(angle_deg(48), -expected_deg, 0.05);
  EXPECT_NEAR(angle_deg(72), 60 + expected_deg, 0.05);
  EXPECT_NEAR(angle_deg(10), 0, 1e-6);
  EXPECT_LT(WorstMiss(Exaggerate(wave, 0, 0.08), wave.clip), 1e-9);
}

TEST(Cartoon, RestingFeetStay) {
  const SuitRecording walk = Striding(PersonSkeleton(), 3);
  SuitRecording styled = walk;
  styled.clip = Exaggerate(walk, 0.5, 0.05);
  EXPECT_GT(WorstMiss(styled.clip, walk.clip), 0.01);
  EXPECT_LT(Skate(styled, walk), 0.03);
}

// The hips bounce, and the spine, which is upright, stretches as a spring that is integrated here in tiny steps.
SuitRecording Bouncing(const std::optional<Spring>& spring, double noise_m = 0) {
  Skeleton skeleton = PersonSkeleton();
  if (spring) CompleteChannels(skeleton.joints[2]);
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  double d = 0, v = 0, now_s = 0;
  return Animate(skeleton, 6, [&](double time_s, Pose& pose) {
    constexpr double kStepS = 1e-5;
    constexpr std::array<std::pair<double, double>, 3> kWaves = {{{0.05, 7}, {0.02, 13}, {0.004, 23}}};
    while (spring && now_s < time_s - kStepS / 2) {
      for (const auto& [size, rate] : kWaves) v += kStepS * size * rate * rate * std::sin(rate * now_s);
      v -= kStepS * (spring->stiffness * d + spring->damping * v);
      d += kStepS * v;
      now_s += kStepS;
    }
    for (const auto& [size, rate] : kWaves) pose[0].translation.y() += size * std::sin(rate * time_s);
    pose[2].translation.y() += d + noise_m * normal(random);
  });
}

TEST(Springs, TheRegressionRecoversKnownOnesWithinFivePercent) {
  for (const Spring known : {Spring{150, 4}, Spring{400, 12}, Spring{900, 30}}) {
    for (const double noise_m : {0.0, 0.0002}) {
      const SuitRecording example = Bouncing(known, noise_m);
      const Spring fitted = FitSpring(example.clip, FindBone(example, "spine"));
      EXPECT_NEAR(fitted.stiffness / known.stiffness, 1, 0.05);
      EXPECT_NEAR(fitted.damping / known.damping, 1, 0.05);
    }
  }
}

TEST(Springs, StretchAsTheEquationSays) {
  const SuitRecording rigid = Bouncing(std::nullopt), expected = Bouncing(Spring());
  const SpringBone bone = FindBone(rigid, "Spine");
  const std::vector<double> stretch = StretchOf(MakeSpringy(rigid, {bone}), rigid.standing_pose, bone);
  EXPECT_GT(std::ranges::max(stretch), 1.05);
  for (int frame = 60; frame < 350; ++frame)
    ASSERT_NEAR(0.3 * stretch[frame], expected.clip.GetJoint(frame, 2).translation.y(), 0.001) << frame;
}

TEST(Springs, RefuseWhatIsNoSpring) {
  const auto says = [](const char* part) { return testing::ThrowsMessage<InputError>(testing::HasSubstr(part)); };
  const SuitRecording rigid = Bouncing(std::nullopt);
  EXPECT_THAT([&] { FitSpring(rigid.clip, FindBone(rigid, "Spine")); }, says("does not vary"));
  EXPECT_THAT([&] { FitSpring(Bouncing(Spring{1e6, 2000}, 0.01).clip, FindBone(rigid, "Spine")); },
              says("as a spring"));
  EXPECT_THAT([&] { FindBone(rigid, "Tail"); }, says("no joint or role"));
  EXPECT_THAT([&] { FindBone(rigid, "left_hand"); }, says("no joint at its end"));
}

}  // namespace
}  // namespace driftless
