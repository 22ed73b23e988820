#include "simulation/studio.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "simulation/floor_path.h"
#include "simulation/random.h"

namespace driftless::simulation {
namespace {

using Eigen::Vector3d;

constexpr double kWallDistanceM = 4.5;

Rigid3d LookAt(const Vector3d& position, const Vector3d& target, double roll) {
  Eigen::Matrix3d axes;
  axes.col(2) = (target - position).normalized();
  axes.col(0) = axes.col(2).cross(Vector3d::UnitY()).normalized();
  axes.col(1) = axes.col(2).cross(axes.col(0));
  return Rigid3d{Eigen::Quaterniond(axes) * Eigen::AngleAxisd(roll, Vector3d::UnitZ()), position}.Inverse();
}

Camera PlaceCamera(ImageSize size, Random& random, std::optional<double> given_bearing) {
  Camera camera{.size = size, .fx = 1, .fy = 1};
  const double bearing = given_bearing.value_or(random.Uniform(-kPi, kPi)), distance_m = random.Uniform(5.2, 5.8);
  const Vector3d position(distance_m * std::sin(bearing), random.Uniform(1.4, 2.1), distance_m * std::cos(bearing));
  camera.camera_from_stage = LookAt(position, {0, 1.0, 0}, random.Uniform(-1.5, 1.5) * kDegree);
  camera.distortion = {random.Uniform(-0.12, -0.05), random.Uniform(0.005, 0.02), random.Normal(4e-4),
                       random.Normal(4e-4)};

  // Rings (radius, height) that hold the feet, outstretched hands, and hands at the top of a jump.
  constexpr double kPath = FloorPath::kMaxRadiusM;
  Eigen::Vector2d extent = Eigen::Vector2d::Zero();
  for (const auto& [radius, height] : {std::pair(kPath + 0.35, 0.0), {kPath + 0.9, 1.5}, {kPath + 0.3, 2.5}}) {
    for (int degrees = 0; degrees < 360; degrees += 10) {
      const Vector3d point = HeadingRotation(degrees * kDegree) * Vector3d(radius, height, 0);
      extent = extent.cwiseMax(camera.Project(camera.camera_from_stage * point).cwiseAbs());
    }
  }
  camera.fx = camera.fy = 0.49 * std::min(size.width / extent.x(), size.height / extent.y());
  camera.cx = size.width * random.Uniform(0.495, 0.505);
  camera.cy = size.height * random.Uniform(0.495, 0.505);
  return camera;
}

// The lens is smooth, so it is inverted on a coarse grid only.
cv::Mat2f TraceRays(const Camera& camera) {
  const int cell = std::max(2, std::min(camera.size.width, camera.size.height) / 90);
  cv::Mat2f grid(camera.size.height / cell + 2, camera.size.width / cell + 2);
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.cols; ++x) {
      const Eigen::Vector3f ray = camera.Unproject(Eigen::Vector2d(x * cell, y * cell)).cast<float>();
      grid(y, x) = {ray.x(), ray.y()};
    }
  }
  cv::Mat2f rays;
  cv::warpAffine(grid, rays, cv::Matx23d(cell, 0, 0, 0, cell, 0), {camera.size.width, camera.size.height});
  return rays;
}

// Floorboards, and plastered walls with pictures on them.
class Surfaces {
 public:
  explicit Surfaces(Random& random)
      : floor_(random.InBox({150, 138, 118}, {165, 148, 135})), wall_(random.InBox({180, 180, 175}, {200, 195, 200})) {
    for (double& value : lattice_) value = random.Uniform(-1, 1);
  }

  Vector3d Floor(double x, double z) const {
    const double board = std::floor(x / 0.22);
    const double tone = Cell(board, std::floor(z / 1.8 + Cell(board, 0)));
    return floor_ * (1 + 0.07 * tone + 0.05 * Noise(25 * x, 3 * z) + 0.05 * Noise(x, z));
  }

  Vector3d Wall(double along, double height) const {
    if (height < 0.1) return 0.6 * wall_;
    const double bay = std::floor(along / 1.5);
    const bool on_picture = Cell(bay, 1) > -0.2 && std::abs(along / 1.5 - bay - 0.5) < 0.28 + 0.1 * Cell(bay, 2) &&
                            std::abs(height - 1.6 - 0.3 * Cell(bay, 3)) < 0.4;
    if (!on_picture) return wall_ * (1 + 0.03 * Noise(12 * along, 12 * height) + 0.05 * Noise(along, height));
    // Never green, which is the usual colour to key on.
    const double warmth = 35 * Cell(bay, 4);
    return Vector3d(150 + warmth, 145, 150 - warmth) * (1 + 0.2 * Noise(5 * along, 5 * height));
  }

 private:
  static constexpr int kPeriod = 64;

  double Cell(double u, double v) const {
    return lattice_[(static_cast<int>(u) & (kPeriod - 1)) * kPeriod + (static_cast<int>(v) & (kPeriod - 1))];
  }

  double Noise(double u, double v) const {
    const double i = std::floor(u), j = std::floor(v);
    const auto across = [&](double row) { return Cell(i, row) + (u - i) * (Cell(i + 1, row) - Cell(i, row)); };
    return across(j) + (v - j) * (across(j + 1) - across(j));
  }

  Vector3d floor_;
  Vector3d wall_;
  std::array<double, std::size_t{kPeriod} * kPeriod> lattice_{};
};

// Only the far side of the room is drawn, so the camera may stand outside it.
Vector3d ColorSeen(const Surfaces& surfaces, const Vector3d& eye, const Vector3d& ray) {
  const auto to_wall = [&](int axis) { return (std::copysign(kWallDistanceM, ray[axis]) - eye[axis]) / ray[axis]; };
  const double to_nearest_wall = std::min(to_wall(0), to_wall(2));
  const Vector3d on_wall = eye + to_nearest_wall * ray;
  if (on_wall.y() < 0) {
    const Vector3d on_floor = eye - eye.y() / ray.y() * ray;
    return surfaces.Floor(on_floor.x(), on_floor.z());
  }
  return to_wall(0) < to_wall(2) ? 0.92 * surfaces.Wall(on_wall.z(), on_wall.y())
                                 : surfaces.Wall(on_wall.x() + 3 * kWallDistanceM, on_wall.y());
}

cv::Mat3b PaintBackdrop(const Camera& camera, const cv::Mat2f& rays, const Surfaces& surfaces) {
  const Eigen::Matrix3d stage_from_camera = camera.camera_from_stage.rotation.conjugate().toRotationMatrix();
  const Vector3d eye = camera.PositionOnStage();
  cv::Mat3b backdrop(rays.size());
  for (int y = 0; y < rays.rows; ++y) {
    for (int x = 0; x < rays.cols; ++x) {
      const Vector3d ray(rays(y, x)[0], rays(y, x)[1], 1);
      const double vignette = 0.7 + 0.3 / ray.squaredNorm();
      const Vector3d color = vignette * ColorSeen(surfaces, eye, stage_from_camera * ray);
      backdrop(y, x) = cv::Vec3d(color.data());
    }
  }
  cv::GaussianBlur(backdrop, backdrop, {3, 3}, 0.7);
  return backdrop;
}

}  // namespace

Studio MakeStudio(ImageSize size, std::uint32_t seed, int camera) {
  constexpr double kApartRad = 80 * kDegree;
  Random first_random(seed, Stream::kCamera), own_random(seed, Stream::kCamera, camera),
      room_random(seed, Stream::kRoom);
  const Vector3d eye = PlaceCamera(size, first_random, std::nullopt).PositionOnStage();
  const double first_bearing = std::atan2(eye.x(), eye.z());
  Studio studio{.camera = PlaceCamera(size, own_random,
                                      camera == 0 ? std::nullopt : std::optional(first_bearing + camera * kApartRad))};
  studio.rays = TraceRays(studio.camera);
  studio.backdrop = PaintBackdrop(studio.camera, studio.rays, Surfaces(room_random));
  // High up and to one side of the first camera, which puts the shadow in view beside the feet.
  const double side = room_random.Sign();
  const double bearing = first_bearing + side * room_random.Uniform(0.6, 1.3);
  studio.to_light = HeadingRotation(bearing) * Vector3d(0, 0.8, 0.6);
  return studio;
}

void AimCamera(const Vector3d& position, const Vector3d& target, double roll, std::uint32_t seed, Studio& studio) {
  Random room_random(seed, Stream::kRoom);
  studio.camera.camera_from_stage = LookAt(position, target, roll);
  studio.backdrop = PaintBackdrop(studio.camera, studio.rays, Surfaces(room_random));
}

}  // namespace driftless::simulation
