#include "tracking/chamfer/outline_fitter.h"

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/perception/segmentation/learnt_stage.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

class OutlineFitterTest : public testing::Test {
 protected:
  OutlineFitterTest() { performance_.PoseAt(kMoment, posed_); }

  Fit FitTo(const Frame& picture, const Placement& guess) {
    const SearchRange range{.across_m = 0.15, .along_m = 0.4};
    LearntStage stage(EmptyStage(camera_.size), true);
    stage.SetFrame(picture.view());
    FitTask task;
    task.mask.Resize(fitter_.WindowAround(posed_, guess, range));
    return fitter_.Solve(posed_, guess, range, stage.ShotOf(task.mask.window), task);
  }

  Frame Picture(const Placement& placement, int thicken_px = 0) const {
    return Photograph(camera_, performance_.body(), posed_, placement, thicken_px);
  }

  static constexpr SuitTime kMoment{std::chrono::milliseconds(400)};
  const Camera camera_ = WideCamera();
  const SuitRecording suit_ = AsSuit(LopsidedClip());
  const Performance performance_{suit_, Coverage::kWholeBody};
  OutlineFitter fitter_{camera_, performance_.body(), MakeCpuBackend()};
  PosedBody posed_;
};

TEST_F(OutlineFitterTest, OutlineFollowsTheLensAtThePicturesEdge) {
  const Placement placement{{3.2, 1, 0}, 0.7};
  const Frame picture = Picture(placement);
  const auto level_at = [&](const Eigen::Vector2d& pixel) {
    return picture.view().planes[0].row(static_cast<int>(std::lround(pixel.y())))[std::lround(pixel.x())];
  };
  const auto segments = fitter_.Outline(posed_, placement);
  ASSERT_GT(segments.size(), 150);
  const auto on_edge = std::ranges::count_if(segments, [&](const auto& segment) {
    const Eigen::Vector2d middle = (segment[0] + segment[1]) / 2;
    const Eigen::Vector2d across = 1.5 * (segment[1] - segment[0]).unitOrthogonal();
    return std::abs(level_at(middle + across) - level_at(middle - across)) > 50;
  });
  EXPECT_GT(on_edge, 0.95 * segments.size());
}

TEST_F(OutlineFitterTest, RecoversPlaceAndHeadingFromAPoorGuess) {
  for (const Placement& truth : {Placement{{0, 1, 0}, 0.5}, {{-2.4, 1.4, -1}, 2}, {{0.6, 1, 2}, -2.5}}) {
    const Fit fit = FitTo(Picture(truth), {truth.centre + Vector3d(0.08, -0.1, 0.2), truth.heading_rad + 0.1});
    EXPECT_THAT(fit.placement.centre, IsWithin(0.05, truth.centre));
    EXPECT_NEAR(fit.heading.value, truth.heading_rad, 0.05);
    EXPECT_GT(fit.agreement, 0.75);
  }
}

TEST_F(OutlineFitterTest, KnowsThatDepthIsTheWeakDirection) {
  const Placement truth{{1, 1, 0}, 0.5};
  const Eigen::Matrix3d covariance = FitTo(Picture(truth), truth).covariance;
  const Vector3d along = (truth.centre - camera_.PositionOnStage()).normalized();
  EXPECT_GT(along.dot(covariance * along), 0.9 * covariance.trace());
  EXPECT_LT(covariance.trace(), 0.1 * 0.1);
}

// 11 mm all round makes the silhouette's area a quarter larger, as if it were half a metre nearer.
TEST_F(OutlineFitterTest, AStoutActorIsHardlyPlacedNearer) {
  const Placement truth{{0, 1, 0}, 0.5};
  EXPECT_THAT(FitTo(Picture(truth, 2), truth).placement.centre, IsWithin(0.06, truth.centre));
}

TEST_F(OutlineFitterTest, FitsWhatIsInViewWhenTheLegsAreCutOff) {
  const Placement truth{{0, 1, 3.1}, 0.5};
  const Fit fit = FitTo(Picture(truth), {truth.centre + Vector3d(0.05, 0.05, 0), truth.heading_rad});
  EXPECT_THAT(fit.placement.centre, IsWithin(0.03, truth.centre));
}

TEST_F(OutlineFitterTest, AnEmptyOrFullMaskHasNoAgreement) {
  const Placement guess{{0, 1, 0}, 0};
  for (const Frame& picture : {EmptyStage(camera_.size), Frame(camera_.size, {})}) {
    const Fit fit = FitTo(picture, guess);
    EXPECT_EQ(fit.agreement, 0);
    EXPECT_TRUE(fit.placement.centre.allFinite());
  }
}

TEST_F(OutlineFitterTest, ABodyOutOfViewHasNoWindow) {
  for (const Vector3d& centre : {Vector3d(0, 1, 9), Vector3d(30, 1, 0), Vector3d(0, 1e30, -1e30)}) {
    EXPECT_TRUE(fitter_.WindowAround(posed_, {centre, 0}, {}).empty()) << centre;
  }
}

}  // namespace
}  // namespace driftless
