#include "calibration/camera_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <ostream>

#include "calibration/storage_file.h"

namespace driftless {
namespace {

constexpr int kMaxSide = 8192;
constexpr double kMaxDistanceM = 200;

std::vector<double> ReadExactly(const StorageFile& file, const std::string& key, std::size_t count) {
  std::vector<double> numbers = file.Numbers(key);
  if (numbers.size() != count) {
    file.Refuse(fmt::format("has {} numbers in {}; give {}", numbers.size(), key, count));
  }
  return numbers;
}

int ReadSide(const StorageFile& file, const std::string& key) {
  const double side = ReadExactly(file, key, 1)[0];
  if (side < 1 || side > kMaxSide || side != std::floor(side)) {
    file.Refuse(fmt::format("gives {} as {}; give a whole number of pixels from 1 to {}", key, side, kMaxSide));
  }
  return static_cast<int>(side);
}

void ReadCameraMatrix(const StorageFile& file, Camera& camera) {
  const std::vector<double> m = ReadExactly(file, "camera_matrix", 9);
  if (m[1] != 0 || m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1) {
    file.Refuse("has a skewed or transposed camera_matrix; give [fx, 0, cx, 0, fy, cy, 0, 0, 1]");
  }
  camera.fx = m[0];
  camera.cx = m[2];
  camera.fy = m[4];
  camera.cy = m[5];
  const double longest_side = std::max(camera.size.width, camera.size.height);
  for (const double focal_length : {camera.fx, camera.fy}) {
    if (focal_length < longest_side / 20 || focal_length > longest_side * 100) {
      file.Refuse(
          fmt::format("has an impossible focal length of {} in camera_matrix; give it in pixels", focal_length));
    }
  }
  if (camera.cx < 0 || camera.cx > camera.size.width || camera.cy < 0 || camera.cy > camera.size.height) {
    file.Refuse("has its principal point outside the picture; check camera_matrix, image_width and image_height");
  }
}

void ReadDistortion(const StorageFile& file, Camera& camera) {
  const std::vector<double> coefficients = file.Numbers("distortion_coefficients");
  const std::size_t count = coefficients.size();
  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14) {
    file.Refuse(fmt::format("has {} numbers in distortion_coefficients; give 4, 5 or 8", count));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (i < camera.distortion.size()) {
      camera.distortion[i] = coefficients[i];
    } else if (coefficients[i] != 0) {
      file.Refuse("has thin-prism or tilt terms in distortion_coefficients; calibrate with at most 8 coefficients");
    }
  }
  // Real calibrations may fold back in the corners, but not in the middle of the picture.
  for (const double side : {-0.25, 0.25}) {
    const Eigen::Vector2d pixel(camera.cx + side * camera.size.width, camera.cy + side * camera.size.height);
    if (!((camera.Project(camera.Unproject(pixel)) - pixel).norm() < 0.01)) {
      file.Refuse("has distortion_coefficients that fold the picture over itself; calibrate the lens again");
    }
  }
}

Rigid3d ReadStagePose(const StorageFile& file) {
  if (!file.Has("rvec") && !file.Has("tvec")) {
    file.Refuse("has no stage pose; add rvec and tvec, measured from a board that lies on the floor");
  }
  const Eigen::Vector3d rvec(ReadExactly(file, "rvec", 3).data());
  const Eigen::Vector3d tvec(ReadExactly(file, "tvec", 3).data());
  if (rvec.norm() > 4 * EIGEN_PI) file.Refuse("has an rvec of more than two turns; give it in radians");
  if (tvec.norm() > kMaxDistanceM) {
    file.Refuse(fmt::format("puts the camera {:.4g} m from the stage; give tvec in metres", tvec.norm()));
  }
  if (rvec.isZero() && tvec.isZero()) {
    file.Refuse("has no stage pose, as rvec and tvec are zero; measure them from a board that lies on the floor");
  }
  if (rvec.isZero()) return {.translation = tvec};
  return {Eigen::Quaterniond(Eigen::AngleAxisd(rvec.norm(), rvec.normalized())), tvec};
}

cv::Mat ToColumn(const Eigen::Vector3d& vector) { return cv::Mat(cv::Vec3d(vector.data()), true); }

}  // namespace

Camera ReadCamera(const std::filesystem::path& path) {
  const StorageFile file(path);
  Camera camera;
  camera.size = {ReadSide(file, "image_width"), ReadSide(file, "image_height")};
  ReadCameraMatrix(file, camera);
  ReadDistortion(file, camera);
  camera.camera_from_stage = ReadStagePose(file);
  camera.mirrored = file.Has("mirrored") && ReadExactly(file, "mirrored", 1)[0] != 0;
  return camera;
}

void WriteCamera(const Camera& camera, std::ostream& text) {
  const auto& k = camera.distortion;
  const bool is_rational = k[5] != 0 || k[6] != 0 || k[7] != 0;
  const Eigen::AngleAxisd turn(camera.camera_from_stage.rotation);

  cv::FileStorage storage(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  storage << "image_width" << camera.size.width << "image_height" << camera.size.height;
  storage << "mirrored" << int{camera.mirrored};
  storage << "camera_matrix" << cv::Mat(cv::Matx33d(camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1));
  storage << "distortion_coefficients" << cv::Mat(cv::Matx<double, 1, 8>(k.data())).colRange(0, is_rational ? 8 : 5);
  storage << "rvec" << ToColumn(turn.angle() * turn.axis());
  storage << "tvec" << ToColumn(camera.camera_from_stage.translation);
  text << storage.releaseAndGetString();
}

}  // namespace driftless
