// The path while the suit is frozen, and after the camera has stopped.

#include "tests/motion/sample_clips.h"
#include "tests/tracking/path_take.h"

namespace driftless {
namespace {

Eigen::Vector3d Crossing(double time_s) { return {time_s - 6, 0, 0}; }

// Twelve seconds of that, with the suit frozen from 4 s to 6 s.
PathTake FrozenTake() {
  PathTake take = PathTake(Crossing, Crossing, 12).Film();
  for (ReportedPose& reported : std::span(take.poses).subspan(400, 200)) {
    reported.pose = take.poses[399].pose;
    reported.is_held = true;
  }
  take.poses[600].doubts_heading = true;
  for (Fix& fix : std::span(take.fixes).subspan(120, 60)) {
    fix.is_of_held_pose = true;
    fix.fit.heading = {};
    fix.fit.covariance.diagonal().array() += Squared(kNoise.held_pose_m);
  }
  for (Fix& fix : std::span(take.fixes).subspan(180)) fix.heading_doubts = 1;
  return take;
}

TEST(Outage, OfTheSuitIsMarkedAndTheRootFollowsThePicture) {
  const PathTake take = FrozenTake();
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()}) {
    EXPECT_EQ(path[399].status.state, TrackingState::kTracking);
    EXPECT_EQ(path[600].status.state, TrackingState::kTracking);
    for (int index = 400; index < 600; ++index) {
      ASSERT_EQ(path[index].status.state, TrackingState::kCoasting);
      ASSERT_THAT(path[index].placement.centre, IsWithin(0.3, take.TrueCentre(index)));  // The suit ends 2 m behind.
    }
  }
}

TEST(Outage, OfTheSuitMayEndAtAnotherHeading) {
  constexpr double kTurnRad = 2;
  PathTake take = FrozenTake();
  for (ReportedPose& reported : std::span(take.poses).subspan(600))
    reported.pose[0] = Rigid3d{HeadingRotation(-kTurnRad)} * reported.pose[0];
  for (Fix& fix : std::span(take.fixes).subspan(150)) fix.fit.heading.value = fix.fit.placement.heading_rad += kTurnRad;
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()}) {
    EXPECT_EQ(path[200].status.state, TrackingState::kTracking);
    EXPECT_NEAR(TurnBetween(PathTake::kHeading, path[599].placement.heading_rad), 0, 0.05);
    EXPECT_NEAR(TurnBetween(PathTake::kHeading + kTurnRad, path[620].placement.heading_rad), 0, 0.05);
  }
}

TEST(Outage, OfTheCameraHasAnUncertaintyThatGrowsAsTheSuitWasSeenToDrift) {
  const auto sigma_m = [](const Placed& placed) { return std::sqrt(placed.status.covariance(0, 0)); };
  const double true_suit_sigma_m = sigma_m(PathTake(Crossing, Crossing, 22).Film(0, 15).Offline().back());
  const PathTake take =
      PathTake(Crossing, [](double t) -> Eigen::Vector3d { return 0.6 * Crossing(t); }, 22).Film(0, 15);
  for (const std::vector<Placed>& path : {take.Offline(), take.Causal()}) {
    const double error_m = (path.back().placement.centre - take.TrueCentre(2200)).norm();
    EXPECT_GT(error_m, 2);
    EXPECT_LT(error_m, 2 * sigma_m(path.back()));
    EXPECT_GT(sigma_m(path.back()), 2 * true_suit_sigma_m);
  }
}

}  // namespace
}  // namespace driftless
