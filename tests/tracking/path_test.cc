// The estimate of the path, from made-up fixes.

#include "tests/motion/sample_clips.h"
#include "tests/tracking/path_take.h"
#include "tracking/estimation/false_fixes.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

Vector3d Stroll(double t) { return {std::sin(t), 0, 0.5 * t}; }
PathTake TrueStroll(double seen_from_s = 0, double seen_until_s = 6) {
  return PathTake(Stroll, Stroll).Film(seen_from_s, seen_until_s);
}

// Single fixes are up to 15 cm off.
TEST(Path, BeatsBothTheDriftingSuitAndTheNoisyCamera) {
  const PathTake take =
      PathTake(Stroll, [](double t) -> Vector3d { return Stroll(t) + t * Vector3d(0.05, 0, 0.04); }).Film();
  EXPECT_LT(take.WorstError(take.Offline()), 0.06);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
  EXPECT_LT(take.WorstError(take.Causal(0.06)), 0.07);
  EXPECT_NEAR(TurnBetween(PathTake::kHeading, take.Offline()[300].placement.heading_rad), 0, 0.01);
}

TEST(Path, ASecondCameraShowsTheDepth) {
  // With no views, only the bounce tells the second camera's delay.
  const auto bounce = [](double t) -> Vector3d { return Stroll(t) + Vector3d(0, 0.1 * std::sin(6 * t), 0); };
  PathTake take = PathTake(bounce, [&](double t) -> Vector3d { return 0.7 * bounce(t); }).Film();
  const double one_offline = take.WorstError(take.Offline()), one_causal = take.WorstError(take.Causal());
  take.Film(0, 6, 1);
  EXPECT_LT(take.WorstError(take.Offline()), 0.7 * one_offline);
  EXPECT_LT(take.WorstError(take.Causal()), 0.7 * one_causal);
}

TEST(Path, FollowsAJumpThatTheSuitMisses) {
  const auto leap = [](double t) -> Vector3d {
    const double flight = std::clamp(t - 3, 0.0, 0.5);
    return {2 * flight, 4.9 * flight * (0.5 - flight), 0};
  };
  const PathTake take = PathTake(leap, [](double) { return Vector3d::Zero().eval(); }).Film();
  EXPECT_LT(take.WorstError(take.Offline()), 0.1);  // The suit is 1 m off.
}

TEST(Path, IgnoresALeapInTheSuitsRoot) {
  for (const double leap_m : {0.15, 0.5}) {
    const PathTake take =
        PathTake(Stroll, [&](double t) -> Vector3d { return Stroll(t) + Vector3d(0, t < 3 ? 0 : leap_m, 0); }).Film();
    EXPECT_LT(take.WorstError(take.Offline()), 0.04);
    EXPECT_LT(take.WorstError(take.Causal()), 0.07);
  }
}

TEST(Path, ShrugsOffAWildFix) {
  PathTake take = TrueStroll();
  take.fixes[90].fit.placement.centre.x() += 0.5;
  EXPECT_LT(take.WorstError(take.Offline()), 0.04);
  EXPECT_LT(take.WorstError(take.Causal()), 0.07);
}

TEST(Path, FollowsTheSuitBeforeAndAfterTheActorIsSeen) {
  const PathTake take = TrueStroll(2, 4);
  EXPECT_LT(take.WorstError(take.Offline(), 0), 0.1);
  EXPECT_LT(take.WorstError(take.Causal(), 3), 0.1);
}

TEST(Path, StaysOnTheFloorOutOfViewButAlsoOnAPlatform) {
  const auto rising = [](double t) -> Vector3d { return Stroll(t) + Vector3d(0, 0.04 * t, 0); };
  PathTake take = PathTake(Stroll, rising).Film(0, 1);
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()})
    EXPECT_NEAR(path.back().placement.centre.y(), take.drop_m, 0.04);
  take.cues.floor = false;
  EXPECT_GT(take.Offline().back().placement.centre.y(), take.drop_m + 0.1);

  take = PathTake([](double t) -> Vector3d { return Stroll(t) + Vector3d(0, 0.3, 0); }, Stroll).Film(0, 2);
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()})
    EXPECT_NEAR(path.back().placement.centre.y(), take.drop_m + 0.3, 0.04);
}

TEST(Path, DropsFixesWhoseHeadingWasOverturned) {
  PathTake take = TrueStroll();
  for (Fix& fix : std::span(take.fixes).first(30)) fix.fit.heading.value = fix.fit.placement.heading_rad += 2.5;
  EXPECT_NEAR(TurnBetween(PathTake::kHeading, take.Offline()[50].placement.heading_rad), 0, 0.02);
}

TEST(Path, DropsFixesThatFollowedSomeoneElse) {
  PathTake take = TrueStroll();
  for (Fix& fix : std::span(take.fixes).subspan(60, 30)) fix.fit.placement.centre.x() += 2;
  take.fixes[60].is_fresh_start = take.fixes[90].is_fresh_start = take.fixes[90].is_other_person = true;
  EXPECT_LT(take.WorstError(take.Offline()), 0.05);
}

TEST(Path, KeepsWhatCameBeforeABriefSpellOnSomeoneElse) {
  PathTake take = TrueStroll();
  for (Fix& fix : std::span(take.fixes).subspan(60, 5)) {
    fix.fit.agreement = 0.4;
    fix.is_tentative = true;
  }
  take.fixes[60].is_fresh_start = take.fixes[65].is_fresh_start = take.fixes[65].is_other_person = true;
  EXPECT_EQ(WithoutOverturned(take.fixes).size(), take.fixes.size() - 5);
}

TEST(Path, DoubtsATentativeFindAndDropsItIfItCameToNothing) {
  PathTake take = TrueStroll();
  for (Fix& fix : std::span(take.fixes).first(20)) {
    fix.fit.placement.centre.x() += 2;
    fix.fit.agreement = 0.5;
    fix.is_tentative = true;
  }
  take.fixes[20].is_fresh_start = true;
  EXPECT_LT(take.WorstError(take.Offline(), 0), 0.09);
  EXPECT_GT(take.Causal().front().status.covariance(0, 0), 0.5);
}

// As an actor goes behind something, the last fixes are dragged away. Keeping that speed would end 4 m off.
TEST(Path, DoesNotRunAwayAfterBadLastFixes) {
  PathTake take = TrueStroll(0, 2);
  for (int i = 1; i <= 10; ++i) take.fixes[49 + i].fit.placement.centre.x() += 0.03 * i;
  EXPECT_LT(take.WorstError(take.Offline()), 1);
  EXPECT_LT(take.WorstError(take.Causal()), 1.2);
}

TEST(Path, PlacesASingleSample) {
  PathTake take = TrueStroll();
  take.poses.resize(1);
  take.fixes.resize(1);
  EXPECT_THAT(take.Offline().at(0).placement.centre, IsWithin(0.001, take.fixes[0].fit.placement.centre));
}

// Positions are then far less sure than their steps, which rounding must not upset.
TEST(Path, CoastsForMinutesAfterTheCameraStops) {
  const PathTake take = PathTake(Stroll, Stroll, 200).Film(0, 3);
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()}) {
    EXPECT_LT(take.WorstError(path), 0.1 * Stroll(200).norm());
    EXPECT_LT(take.WorstError(path), 2 * std::sqrt(path.back().status.covariance(0, 0)));
  }
}

TEST(SuitSampler, ReckonsTheVelocityFromTheLowestFootWhereTheRootIsPinned) {
  PathTake take(Stroll, [](double) { return Vector3d::Zero().eval(); }, 0.5);
  // The left leg sweeps back at 0.2 radians a second, and the right one is lifted.
  for (ReportedPose& reported : take.poses) {
    const double turn_deg = ToDegrees(0.2 * ToSeconds(reported.time.time_since_epoch()));
    reported.pose[JointNamed(take.body.skeleton(), "LeftUpLeg")].rotation = TurnDegrees(turn_deg, Vector3d::UnitX());
    reported.pose[JointNamed(take.body.skeleton(), "RightUpLeg")].rotation = TurnDegrees(-70, Vector3d::UnitX());
  }
  EXPECT_NEAR(take.Samples().back().velocity.value().z(), 0.17, 0.03);
  take.cues.contacts = false;
  EXPECT_FALSE(take.Samples().back().velocity);
}

}  // namespace
}  // namespace driftless
