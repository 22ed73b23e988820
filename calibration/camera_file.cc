#include "calibration/camera_file.h"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <opencv2/core.hpp>
#include <ostream>
#include <utility>

#include "base/line_reader.h"
#include "calibration/camera_names.h"
#include "calibration/foreign_cameras.h"
#include "calibration/stated_lens.h"
#include "calibration/storage_file.h"

#include <sstream>

namespace driftless {
namespace {

Rigid3d ReadStagePose(const StorageFile& file) {
  const Eigen::Vector3d rvec(file.Numbers("rvec", 3).data());
  const Eigen::Vector3d tvec(file.Numbers("tvec", 3).data());
  if (rvec.norm() > 4 * EIGEN_PI) file.Refuse("has an rvec of more than two turns; give it in radians", "rvec");
  if (tvec.norm() > kMaxCameraDistanceM) {
    file.Refuse(fmt::format("puts the camera {:.4g} m from the stage; give tvec in metres", tvec.norm()), "tvec");
  }
  return {RotationBy(rvec), tvec};
}

// OpenCV's and ROS's marks on four coefficients that mean something else.
bool IsMarkedFisheye(const StorageFile& file) {
  const std::string model = file.Text("distortion_model");
  if (model == "equidistant" || model == "fisheye") return true;
  if (!model.empty() && model != "plumb_bob" && model != "rational_polynomial" && model != "radtan") {
    file.Refuse(
        fmt::format("has the distortion_model {}, which is not supported; give plumb_bob, rational_polynomial or "
                    "equidistant",
                    Quote(model)),
        "distortion_model");
  }
  return file.Switch("fisheye_model");
}

Calibration ReadOptics(const StorageFile& file) {
  if (!file.Has("image_width") && !file.Has("camera_matrix")) {
    file.Refuse(
        "has no image_width or camera_matrix; give a camera.yml, a lens.yml, or a calibration of Kalibr, Anipose, "
        "Pose2Sim or Caliscope, or COLMAP's cameras.txt");
  }
  const auto side = [&](std::string_view key) { return ToSide(file, key, file.Numbers(key, 1)[0]); };
  const ImageSize size{side("image_width"), side("image_height")};
  Calibration optics = ToCalibration(
      file, ReadOpenCvLens(file, size, "camera_matrix", "distortion_coefficients", IsMarkedFisheye(file)));
  optics.camera.mirrored = file.Switch("mirrored");
  return optics;
}

std::optional<Eigen::MatrixXd> ReadCovariance(const StorageFile& file) {
  if (!file.Has("lens_covariance")) return std::nullopt;
  const std::vector<double> numbers = file.Numbers("lens_covariance", LensModel::kParameters * LensModel::kParameters);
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
  constexpr int kSide = CameraCovariance::RowsAtCompileTime;
  if (camera.covariance)
    storage << "camera_covariance" << cv::Mat(cv::Matx<double, kSide, kSide>(camera.covariance->data()));
  for (const auto& [key, value] : notes) storage << key << value;
  if (lens.covariance) {
    storage << "lens_covariance"
            << cv::Mat(cv::Matx<double, LensModel::kParameters, LensModel::kParameters>(lens.covariance->data()));
  }
  text << storage.releaseAndGetString();
}

Calibration ReadOwn(const StorageFile& file) {
  const auto is_given = [&](std::string_view key) {
    return file.Has(key) && std::ranges::any_of(file.Numbers(key), [](double number) { return number != 0; });
  };
  Calibration own = ReadOptics(file);
  own.has_pose = is_given("rvec") || is_given("tvec");
  if (own.has_pose) own.camera.camera_from_stage = ReadStagePose(file);
  if (!file.Has("camera_covariance")) return own;
  const CameraCovariance covariance(file.Numbers("camera_covariance", CameraCovariance::SizeAtCompileTime).data());
  if (covariance.llt().info() != Eigen::Success || covariance.cwiseAbs().maxCoeff() > 1e4)
    file.Refuse("has an impossible camera_covariance; remove it, or calibrate the camera again");
  own.camera.covariance = covariance;
  return own;
}

// What follows the # of `path`.
std::optional<std::string> CameraNameIn(const std::filesystem::path& path) {
  const std::size_t length = CalibrationFileOf(path).native().size();
  return length < path.native().size() ? std::optional(path.native().substr(length + 1)) : std::nullopt;
}

void RefuseCameraName(const StorageFile& file, const std::optional<std::string>& name) {
  if (name) file.Refuse(fmt::format("has no cameras to choose from; remove #{} from the path", Printable(*name)));
}

[[noreturn]] void RefuseChoice(const StorageFile& file, const std::vector<std::string>& names, std::string_view cause) {
  constexpr std::size_t kMostListed = 24;
  std::string list;
  for (std::size_t index = 0; index < std::min(names.size(), kMostListed); ++index)
    list += (index > 0 ? ", " : "") + Quote(names[index]);
  if (names.size() > kMostListed) list += fmt::format(" and {} more", names.size() - kMostListed);
  file.Refuse(fmt::format("{}; choose among {} by ending the path with its name, as in #{}", cause, list,
                          Printable(names[0].substr(0, 60))));
}

// With a clause that owns up to a choice that the user did not make.
std::pair<std::size_t, std::string> ChooseCamera(const StorageFile& file, const ForeignCameras& cameras,
                                                 const std::optional<std::string>& name, const CameraChoice& choice) {
  const std::vector<std::string>& names = cameras.names;
  if (name) {
    if (const auto named = FindCameraNamed(names, *name)) return {*named, ""};
    RefuseChoice(file, names, fmt::format("has no camera {}", Quote(*name)));
  }
  if (names.size() == 1) return {0, ""};
  const auto taken = [&](std::size_t index, std::string_view reason) {
    return std::pair(index, fmt::format("its camera {} is taken, by {}", Quote(names[index]), reason));
  };
  if (const auto named = FindCameraOfVideo(names, choice.video_stem); named && !cameras.are_names_arbitrary)
    return taken(*named, "the video's name");
  if (names.size() == choice.count && choice.index < choice.count)
    return taken(choice.index, "the order of the videos");
  RefuseChoice(file, names, fmt::format("has {} cameras", names.size()));
}

// Nullopt for a file in our own format.
std::optional<Calibration> ReadForeignLens(const StorageFile& file, const std::optional<std::string>& name,
                                           const CameraChoice& choice) {
  const std::optional<ForeignCameras> cameras = FindForeignCameras(file);
  if (!cameras) {
    RefuseCameraName(file, name);
    return std::nullopt;
  }
  const auto [index, how_chosen] = ChooseCamera(file, *cameras, name, choice);
  const StorageFile& section = cameras->sections[index];
  Calibration lens = ToCalibration(section, cameras->read_lens(section));
  std::vector<std::string> clauses = {how_chosen, std::move(lens.note),
                                      cameras->has_poses ? "its poses are not used, as their floor is not known" : ""};
  std::erase(clauses, "");
  lens.note = fmt::to_string(fmt::join(clauses, ", and "));
  lens.is_foreign = true;
  return lens;
}

Calibration ReadAny(const StorageFile& file, const std::optional<std::string>& name, const CameraChoice& choice) {
  std::optional<Calibration> foreign = ReadForeignLens(file, name, choice);
  return foreign ? std::move(*foreign) : ReadOwn(file);
}

}  // namespace

std::filesystem::path CalibrationFileOf(const std::filesystem::path& path) {
  std::error_code ignored;
  std::string file = path.native();
  while (!std::filesystem::exists(file, ignored)) {
    const std::size_t mark = file.rfind('#');
    if (mark == std::string::npos) return path;
    file.resize(mark);
  }
  return std::filesystem::is_directory(file, ignored) ? path : std::filesystem::path(file);
}

Calibration ReadCalibration(const std::filesystem::path& path, const CameraChoice& choice) {
  return ReadAny(StorageFile(CalibrationFileOf(path)), CameraNameIn(path), choice);
}

Calibration ParseCalibration(const std::string& text, const std::string& name) {
  return ReadAny(StorageFile(text, name), std::nullopt, {});
}

LensModel ReadLens(const std::filesystem::path& path) {
  const StorageFile file(CalibrationFileOf(path));
  if (const std::optional<Calibration> foreign = ReadForeignLens(file, CameraNameIn(path), {}))
    return {.camera = foreign->camera, .knows_handedness = false};
  return {ReadOptics(file).camera, ReadCovariance(file), file.Has("mirrored") || file.Has("rvec")};
}

std::string CalibrationText(const Calibration& calibration) {
  std::ostringstream text;
  Write({calibration.camera}, calibration.has_pose, {}, text);
  return text.str();
}

void WriteCamera(const LensModel& lens, const FileNotes& notes, std::ostream& text) { Write(lens, true, notes, text); }

void WriteLens(const LensModel& lens, const FileNotes& notes, std::ostream& text) { Write(lens, false, notes, text); }

}  // namespace driftless
