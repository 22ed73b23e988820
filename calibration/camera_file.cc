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

bool ReadSwitch(const StorageFile& file, const std::string& key) {
  if (!file.Has(key)) return false;
  const std::string word = file.Text(key);
  if (word == "true" || word == "false") return word == "true";
  const double number = word.empty() ? ReadExactly(file, key, 1)[0] : -1;
  if (number != 0 && number != 1) file.Refuse(fmt::format("has an unknown value in {}; give 0 or 1", key));
  return number == 1;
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
  // OpenCV's and ROS's marks on four coefficients that mean something else.
  if (ReadSwitch(file, "fisheye_model") || file.Text("distortion_model") == "equidistant") {
    file.Refuse("uses the fisheye model; calibrate with driftless calibrate lens, which handles wide lenses");
  }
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
    file.Refuse("has no stage pose; give it to driftless calibrate stage as --lens");
  }
  const Eigen::Vector3d rvec(ReadExactly(file, "rvec", 3).data());
  const Eigen::Vector3d tvec(ReadExactly(file, "tvec", 3).data());
  if (rvec.norm() > 4 * EIGEN_PI) file.Refuse("has an rvec of more than two turns; give it in radians");
  if (tvec.norm() > kMaxCameraDistanceM) {
    file.Refuse(fmt::format("puts the camera {:.4g} m from the stage; give tvec in metres", tvec.norm()));
  }
  if (rvec.isZero() && tvec.isZero()) {
    file.Refuse("has no stage pose, as rvec and tvec are zero; give it to driftless calibrate stage as --lens");
  }
  return {RotationBy(rvec), tvec};
}

Camera ReadOptics(const StorageFile& file) {
  Camera camera;
  camera.size = {ReadSide(file, "image_width"), ReadSide(file, "image_height")};
  ReadCameraMatrix(file, camera);
  ReadDistortion(file, camera);
  camera.mirrored = ReadSwitch(file, "mirrored");
  return camera;
}

std::optional<Eigen::MatrixXd> ReadCovariance(const StorageFile& file) {
  if (!file.Has("lens_covariance")) return std::nullopt;
  const std::vector<double> numbers =
      ReadExactly(file, "lens_covariance", LensModel::kParameters * LensModel::kParameters);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Map(numbers.data(), LensModel::kParameters, LensModel::kParameters);
  if (covariance.diagonal().minCoeff() < 0 || covariance.cwiseAbs().maxCoeff() > 1e12) {
    file.Refuse("has an impossible lens_covariance; remove it, or calibrate the lens again");
  }
  return covariance;
}

cv::Mat ToColumn(const Eigen::Vector3d& vector) { return cv::Mat(cv::Vec3d(vector.data()), true); }

void Write(const LensModel& lens, bool with_pose, const FileNotes& notes, std::ostream& text) {
  const Camera& camera = lens.camera;
  const auto& k = camera.distortion;
  cv::FileStorage storage(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  storage << "image_width" << camera.size.width << "image_height" << camera.size.height;
  storage << "mirrored" << int{camera.mirrored};
  storage << "camera_matrix" << cv::Mat(cv::Matx33d(camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1));
  storage << "distortion_coefficients"
          << cv::Mat(cv::Matx<double, 1, 8>(k.data())).colRange(0, camera.IsRational() ? 8 : 5);
  if (with_pose) {
    const Eigen::AngleAxisd turn(camera.camera_from_stage.rotation);
    storage << "rvec" << ToColumn(turn.angle() * turn.axis());
    storage << "tvec" << ToColumn(camera.camera_from_stage.translation);
  }
  for (const auto& [key, value] : notes) storage << key << value;
  if (lens.covariance) {
    storage << "lens_covariance"
            << cv::Mat(cv::Matx<double, LensModel::kParameters, LensModel::kParameters>(lens.covariance->data()));
  }
  text << storage.releaseAndGetString();
}

Camera ReadPlacedCamera(const StorageFile& file) {
  Camera camera = ReadOptics(file);
  camera.camera_from_stage = ReadStagePose(file);
  return camera;
}

}  // namespace

Camera ReadCamera(const std::filesystem::path& path) { return ReadPlacedCamera(StorageFile(path)); }

Camera ParseCamera(const std::string& text, const std::string& name) {
  return ReadPlacedCamera(StorageFile(text, name));
}

LensModel ReadLens(const std::filesystem::path& path) {
  const StorageFile file(path);
  return {ReadOptics(file), ReadCovariance(file), file.Has("mirrored") || file.Has("rvec")};
}

void WriteCamera(const Camera& camera, std::ostream& text) { Write({camera}, true, {}, text); }

void WriteCamera(const LensModel& lens, const FileNotes& notes, std::ostream& text) { Write(lens, true, notes, text); }

void WriteLens(const LensModel& lens, const FileNotes& notes, std::ostream& text) { Write(lens, false, notes, text); }

}  // namespace driftless
