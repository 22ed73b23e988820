#include "simulation/performance.h"

#include <gtest/gtest.h>

#include "simulation/suit.h"

namespace driftless::simulation {
namespace {

constexpr double kDurationS = 30;
constexpr double kStepS = 0.01;

class PerformanceTest : public testing::TestWithParam<std::uint32_t> {
 protected:
  std::vector<StagePose> Sample(SimulatedMotion motion) const {
    const Performance performance(actor_, motion, kDurationS, GetParam());
    std::vector<StagePose> poses(static_cast<std::size_t>(kDurationS / kStepS));
    for (std::size_t i = 0; i < poses.size(); ++i) poses[i] = performance.At(static_cast<double>(i) * kStepS);
    return poses;
  }

  // The heel or the toe, whichever is lower.
  Eigen::Vector3d Sole(const StagePose& pose, const Side& side, const StagePose& chosen_in) const {
    const Eigen::Vector3d toe = *actor_.skeleton.joints[side.ball].end_site;
    const bool on_heel = (chosen_in[side.ankle] * actor_.heel()).y() < (chosen_in[side.ball] * toe).y();
    return on_heel ? pose[side.ankle] * actor_.heel() : pose[side.ball] * toe;
  }

  double Clearance(const StagePose& pose) const {
    return std::min(Sole(pose, kLeft, pose).y(), Sole(pose, kRight, pose).y());
  }

  Actor actor_ = MakeActor(GetParam());
};

TEST_P(PerformanceTest, MovesAtHumanSpeedsAboveTheFloor) {
  const std::vector<StagePose> poses = Sample(SimulatedMotion::kAll);
  for (std::size_t i = 1; i < poses.size(); ++i) {
    ASSERT_GT(Clearance(poses[i]), -0.002) << i;
    for (int joint = 0; joint < kJointCount; ++joint) {
      const Rigid3d &before = poses[i - 1][joint], &now = poses[i][joint];
      ASSERT_LT((now.translation - before.translation).norm() / kStepS, 12) << i << " joint " << joint;
      ASSERT_LT(now.rotation.angularDistance(before.rotation) / kStepS, 25) << i << " joint " << joint;
    }
  }
}

TEST_P(PerformanceTest, AWalkerAlwaysHasAFootPlanted) {
  const std::vector<StagePose> poses = Sample(SimulatedMotion::kWalk);
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const auto slip = [&](const Side& side) {
      const Eigen::Vector3d sole = Sole(poses[i], side, poses[i]);
      return (sole - Sole(poses[i - 1], side, poses[i])).norm() + std::abs(sole.y());
    };
    ASSERT_LT(std::min(slip(kLeft), slip(kRight)), 1e-4) << i;
  }
}

TEST_P(PerformanceTest, AJumperFallsFreely) {
  const std::vector<StagePose> poses = Sample(SimulatedMotion::kJump);
  int airborne_count = 0;
  for (std::size_t i = 1; i + 1 < poses.size(); ++i) {
    if (Clearance(poses[i]) < 0.08) continue;
    ++airborne_count;
    const Eigen::Vector3d acceleration =
        (poses[i + 1][kHips].translation - 2 * poses[i][kHips].translation + poses[i - 1][kHips].translation) /
        (kStepS * kStepS);
    ASSERT_LT((acceleration - Eigen::Vector3d(0, -9.81, 0)).norm(), 0.01) << i;
  }
  EXPECT_GT(airborne_count, poses.size() / 8);
}

TEST_P(PerformanceTest, ASliderTravelsWithoutLiftingAFoot) {
  const std::vector<StagePose> poses = Sample(SimulatedMotion::kSlide);
  double travelled_m = 0;
  for (std::size_t i = 1; i < poses.size(); ++i) {
    for (const Side& side : {kLeft, kRight}) ASSERT_NEAR(Sole(poses[i], side, poses[i]).y(), 0, 1e-6) << i;
    travelled_m += (poses[i][kHips].translation - poses[i - 1][kHips].translation).norm();
  }
  EXPECT_GT(travelled_m, 0.6 * kDurationS);
}

TEST_P(PerformanceTest, NoThreeSecondsOfGesturesRepeat) {
  const std::vector<StagePose> poses = Sample(SimulatedMotion::kWalk);
  constexpr std::size_t kWindow = 300, kStride = 10;
  const auto arm = [&](std::size_t i, const Side& side) {
    return poses[i][kHips].rotation.conjugate() * poses[i][side.elbow].rotation;
  };
  for (std::size_t shift = 50; shift + kWindow < poses.size(); shift += kStride) {
    double mean_angle = 0;
    for (std::size_t i = 0; i < kWindow; i += kStride) {
      for (const Side& side : {kLeft, kRight}) {
        mean_angle += arm(i, side).angularDistance(arm(i + shift, side)) * kStride / (2 * kWindow);
      }
    }
    ASSERT_GT(mean_angle, 15 * kDegree) << shift;
  }
}

TEST_P(PerformanceTest, TheSuitIsWrongByItsStatedErrors) {
  const StagePose truth = Sample(SimulatedMotion::kAll).back();
  Suit suit(actor_, kDurationS, GetParam());
  EXPECT_NEAR(std::abs(std::remainder(suit.HeadingErrorDeg(60) - suit.HeadingErrorDeg(0), 360)), 12, 1e-9);

  StagePose measured;
  ComputeWorldPoses(suit.skeleton(), suit.Measure(truth, kDurationS), measured);
  const Eigen::Quaterniond stage_from_suit = HeadingRotation(-suit.HeadingErrorDeg(kDurationS) * kDegree);
  double mean_angle = 0, mean_length_error = 0;
  for (int joint = 1; joint < kJointCount; ++joint) {
    mean_angle += truth[joint].rotation.angularDistance(stage_from_suit * measured[joint].rotation) / (kJointCount - 1);
    const double ratio = suit.skeleton().joints[joint].offset.norm() / actor_.offset(joint).norm();
    mean_length_error += std::abs(ratio - 1) / (kJointCount - 1);
  }
  EXPECT_NEAR(mean_angle / kDegree, 2, 0.4);
  EXPECT_NEAR(mean_length_error, 0.016, 0.008);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PerformanceTest, testing::Range(1U, 5U));

}  // namespace
}  // namespace driftless::simulation
