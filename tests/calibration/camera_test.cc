#include "calibration/camera.h"

#include <gtest/gtest.h>

#include <opencv2/calib3d.hpp>

namespace driftless {
namespace {

using Distortion = std::array<double, 8>;

Camera MakeCamera(const Distortion& distortion) {
  return {.size = {1920, 1080}, .fx = 1100, .fy = 1104, .cx = 966, .cy = 531, .distortion = distortion};
}

class LensTest : public testing::TestWithParam<Distortion> {
 protected:
  Camera camera_ = MakeCamera(GetParam());
};

TEST_P(LensTest, ProjectsAsOpenCvDoes) {
  const cv::Vec3d rvec(2.7, 0.1, -0.8), tvec(0.1, 0.9, 5);
  const Eigen::Vector3d turn(rvec.val);
  camera_.camera_from_stage = {Eigen::Quaterniond(Eigen::AngleAxisd(turn.norm(), turn.normalized())),
                               Eigen::Vector3d(tvec.val)};
  cv::RNG random(1);
  std::vector<cv::Vec3d> points(200);
  random.fill(points, cv::RNG::UNIFORM, -2, 2);
  std::vector<cv::Vec2d> expected;
  cv::projectPoints(points, rvec, tvec, cv::Matx33d(1100, 0, 966, 0, 1104, 531, 0, 0, 1), GetParam(), expected);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Eigen::Vector2d pixel = camera_.Project(camera_.camera_from_stage * Eigen::Vector3d(points[i].val));
    EXPECT_LT((pixel - Eigen::Vector2d(expected[i].val)).norm(), 1e-8);
  }
}

TEST_P(LensTest, UnprojectsEveryPixelToATrustedRay) {
  const double limit = camera_.MaxRadiusSquared();
  for (int y = 0; y <= 1080; y += 60) {
    for (int x = 0; x <= 1920; x += 60) {
      const Eigen::Vector3d ray = camera_.Unproject({x, y});
      EXPECT_LT((camera_.Project(ray) - Eigen::Vector2d(x, y)).norm(), 1e-6) << x << ", " << y;
      EXPECT_LT(ray.head<2>().squaredNorm(), limit);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Lenses, LensTest,
                         testing::Values(Distortion{}, Distortion{-0.08, 0.0064}, Distortion{-0.3, 0.09, 1e-3, -2e-3},
                                         Distortion{0.128, -0.284, -3e-4, 7e-5, 0.213},
                                         Distortion{0.5, -0.05, 1e-3, 1e-3, 0.002, 0.85, 0.03, -0.004}));

TEST(CameraTest, TrustsALensALittlePastTheCorners) {
  const Camera camera = MakeCamera({});
  const double corner = camera.Unproject({0, 1079}).head<2>().squaredNorm();
  EXPECT_GT(camera.MaxRadiusSquared(), 1.1 * corner);
  EXPECT_LT(camera.MaxRadiusSquared(), 1.5 * corner);
}

TEST(CameraTest, StopsWhereTheLensFoldsBack) {
  const Camera camera = MakeCamera({-0.4});
  const double fold = 1 / (3 * 0.4);  // Where r - 0.4 r^3 peaks.
  EXPECT_NEAR(camera.MaxRadiusSquared(), fold, 0.01);
  EXPECT_LT(camera.Unproject({0, 0}).head<2>().squaredNorm(), fold + 0.01);
}

TEST(CameraTest, ScalingKeepsThePicturesEdges) {
  const Camera camera = MakeCamera({-0.08, 0.0064});
  for (const ImageSize size : {ImageSize{640, 360}, {854, 480}, {3840, 2160}}) {
    const std::optional<Camera> scaled = camera.ScaledTo(size);
    ASSERT_TRUE(scaled);
    EXPECT_EQ(scaled->size, size);
    EXPECT_LT((scaled->Project(camera.Unproject({-0.5, -0.5})) - Eigen::Vector2d(-0.5, -0.5)).norm(), 1e-6);
    const Eigen::Vector2d far_corner(size.width - 0.5, size.height - 0.5);
    EXPECT_LT((scaled->Project(camera.Unproject({1919.5, 1079.5})) - far_corner).norm(), 1e-6);
  }
}

TEST(CameraTest, DoesNotScaleToAnotherAspect) {
  for (const ImageSize size : {ImageSize{1080, 1920}, {640, 480}, {1920, 1088}, {0, 0}}) {
    EXPECT_FALSE(MakeCamera({}).ScaledTo(size)) << size.width << "x" << size.height;
  }
}

}  // namespace
}  // namespace driftless
