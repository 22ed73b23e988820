// The fusion while the suit is frozen, and after the camera has stopped.

#include "tests/motion/sample_clips.h"
#include "tracking/fusion/path_solver.h"

namespace driftless {
namespace {

// Twelve seconds of walking along X at 1 m/s, at 50 samples and fixes a second.
class Outage : public testing::Test {
 protected:
  static constexpr int kRate = 50, kSamples = 12 * kRate;

  static Eigen::Vector3d TrueCentre(int index) { return {static_cast<double>(index) / kRate, 1, 0}; }

  Outage() {
    for (int index = 0; index < kSamples; ++index) {
      const VideoTime time(FromSeconds(static_cast<double>(index) / kRate));
      SuitSample& sample = samples_.emplace_back(
          SuitSample{.time = time, .dt_s = index > 0 ? 1.0 / kRate : 0, .velocity = {1, 0, 0}, .drop_m = 1});
      sample.supports.fill({0, -1, 0});
      sample.support_velocities.fill(-sample.velocity);
      fixes_.push_back({time, {{TrueCentre(index), 0}, 1e-4 * Eigen::Matrix3d::Identity(), {0, 1000}}});
    }
  }

  void Hold(int from, int to) {
    for (int index = from; index < to; ++index) {
      samples_[index].is_held = true;
      samples_[index].velocity.setZero();
      samples_[index].support_velocities.fill(Eigen::Vector3d::Zero());
      fixes_[index].is_of_held_pose = true;
      fixes_[index].fit.heading = {};
      fixes_[index].fit.covariance.diagonal().array() += kHeldPoseErrorM * kHeldPoseErrorM;
    }
    samples_[to].follows_hold = samples_[to].doubts_heading = true;
    for (Fix& fix : std::span(fixes_).subspan(to)) fix.heading_doubts = 1;
  }

  std::array<std::vector<Placed>, 2> OfflineAndCausal() const {
    RootFilter filter(options_);
    std::vector<Placed> causal;
    for (int index = 0; index < kSamples; ++index) {
      filter.AddSample(samples_[index]);
      if (index < std::ssize(fixes_)) filter.AddFix(fixes_[index]);
      causal.push_back(filter.Place());
    }
    return {SolvePath(samples_, WithoutOverturned(fixes_), options_).placed, causal};
  }

  const FusionOptions options_{.camera_position = {6, 2, 12}};
  std::vector<SuitSample> samples_;
  std::vector<Fix> fixes_;
};

TEST_F(Outage, OfTheSuitIsMarkedAndTheRootFollowsThePicture) {
  Hold(200, 300);
  for (const std::vector<Placed>& path : OfflineAndCausal()) {
    EXPECT_EQ(path[199].status.state, TrackingState::kTracking);
    EXPECT_EQ(path[300].status.state, TrackingState::kTracking);
    for (int index = 200; index < 300; ++index) {
      ASSERT_EQ(path[index].status.state, TrackingState::kCoasting);
      ASSERT_THAT(path[index].placement.centre, IsWithin(0.3, TrueCentre(index)));  // The suit ends 2 m behind.
    }
  }
}

TEST_F(Outage, OfTheSuitMayEndAtAnotherHeading) {
  Hold(200, 300);
  for (Fix& fix : std::span(fixes_).subspan(250)) fix.fit.heading.value = fix.fit.placement.heading_rad = 2;
  for (const std::vector<Placed>& path : OfflineAndCausal()) {
    EXPECT_EQ(path[100].status.state, TrackingState::kTracking);
    EXPECT_NEAR(path[299].placement.heading_rad, 0, 0.02);
    EXPECT_NEAR(path[301].placement.heading_rad, 2, 0.02);
  }
}

TEST_F(Outage, OfTheCameraHasAnUncertaintyThatGrowsAsTheSuitWasSeenToDrift) {
  fixes_.resize(5 * kRate);
  const auto sigma_m = [](const Placed& placed) { return std::sqrt(placed.status.covariance(0, 0)); };
  const double true_suit_sigma_m = sigma_m(OfflineAndCausal()[0].back());
  for (SuitSample& sample : samples_) {
    sample.velocity *= 0.6;
    sample.support_velocities.fill(-sample.velocity);
  }
  for (const std::vector<Placed>& path : OfflineAndCausal()) {
    const double error_m = (path.back().placement.centre - TrueCentre(kSamples - 1)).norm();
    EXPECT_GT(error_m, 2);
    EXPECT_LT(error_m, 2 * sigma_m(path.back()));
    EXPECT_GT(sigma_m(path.back()), 2 * true_suit_sigma_m);
  }
}

}  // namespace
}  // namespace driftless
