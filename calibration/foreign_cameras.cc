#include "calibration/foreign_cameras.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/line_reader.h"

namespace driftless {
namespace {

using Parameters = std::vector<double>;

std::array<double, 8> AsDistortion(const Parameters& k) {
  std::array<double, 8> distortion{};
  std::ranges::copy(k, distortion.begin());
  return distortion;
}

StatedLens ReadKalibrLens(const StorageFile& section) {
  constexpr std::string_view kCoefficients = "distortion_coeffs";
  const std::string model = section.Text("camera_model"), distortion = section.Text("distortion_model");
  // The model's own parameters come first.
  const auto lens_after = [&](std::size_t own) {
    const Parameters p = section.Numbers("intrinsics", own + 4);
    const Camera camera{ReadImageSize(section, "resolution"), p[own], p[own + 1], p[own + 2], p[own + 3]};
    return StatedLens{camera, "intrinsics", own == 0 ? kCoefficients : "intrinsics", {}, own == 0 ? distortion : model};
  };
  const auto radtan = [&] {
    return AsDistortion(distortion == "none" ? Parameters() : section.Numbers(kCoefficients, 4));
  };
  const Parameters p = section.Numbers("intrinsics");
  StatedLens lens;
  if (model == "pinhole" && (distortion == "radtan" || distortion == "none")) {
    lens = lens_after(0);
    lens.camera.distortion = radtan();
  } else if (model == "pinhole" && distortion == "equidistant") {
    lens = lens_after(0);
    lens.projection = EquidistantProjection(section.Numbers(kCoefficients, 4));
  } else if (model == "pinhole" && distortion == "fov") {
    lens = lens_after(0);
    lens.projection = FovProjection(section.Numbers(kCoefficients, 1)[0]);
  } else if (model == "omni" && (distortion == "radtan" || distortion == "none")) {
    lens = lens_after(1);
    lens.projection = OmniProjection(p[0], radtan());
  } else if ((model == "ds" || model == "eucm") && distortion == "none") {
    lens = lens_after(2);
    lens.projection = model == "ds" ? DoubleSphereProjection(p[0], p[1]) : ExtendedUnifiedProjection(p[0], p[1]);
  } else {
    section.Refuse(
        fmt::format("has the camera_model {} with the distortion_model {}, which is not supported; give pinhole "
                    "with radtan, equidistant, fov or none, omni with radtan or none, or ds or eucm with none",
                    Quote(model), Quote(distortion)),
        "camera_model");
  }
  return lens;
}

StatedLens ReadTomlLens(const StorageFile& section) {
  // Caliscope lists a camera as soon as it has a video.
  if (!section.Has("matrix") || section.Text("matrix") == "null")
    section.Refuse("has a camera with no matrix; calibrate its lens, or choose another");
  return ReadOpenCvLens(section, ReadImageSize(section, "size"), "matrix", "distortions", section.Switch("fisheye"));
}

// The parameters are one or two focal lengths, the principal point, and the coefficients.
struct ColmapModel {
  std::string_view name;
  std::size_t focal_lengths, coefficients;
  Projection (*projection)(const Parameters&) = nullptr;  // None if they are the first of OpenCV's.
};

constexpr auto kColmapFisheye = [](const Parameters& k) { return EquidistantProjection(k); };
constexpr auto kColmapDivision = [](const Parameters& k) { return DivisionProjection(k[0]); };
constexpr auto kColmapModels = std::to_array<ColmapModel>({
    {"SIMPLE_PINHOLE", 1, 0},
    {"PINHOLE", 2, 0},
    {"SIMPLE_RADIAL", 1, 1},
    {"RADIAL", 1, 2},
    {"OPENCV", 2, 4},
    {"FULL_OPENCV", 2, 8},
    {"SIMPLE_FISHEYE", 1, 0, kColmapFisheye},
    {"FISHEYE", 2, 0, kColmapFisheye},
    {"SIMPLE_RADIAL_FISHEYE", 1, 1, kColmapFisheye},
    {"RADIAL_FISHEYE", 1, 2, kColmapFisheye},
    {"OPENCV_FISHEYE", 2, 4, kColmapFisheye},
    {"THIN_PRISM_FISHEYE", 2, 8, ThinPrismFisheyeProjection},
    {"RAD_TAN_THIN_PRISM_FISHEYE", 2, 12, RadTanThinPrismFisheyeProjection},
    {"FOV", 2, 1, [](const Parameters& k) { return FovProjection(k[0]); }},
    {"SIMPLE_DIVISION", 1, 1, kColmapDivision},
    {"DIVISION", 2, 1, kColmapDivision},
    {"EUCM", 2, 2, [](const Parameters& k) { return ExtendedUnifiedProjection(k[0], k[1]); }},
});

StatedLens ReadColmapLens(const StorageFile& section) {
  const std::string name = section.Text("model");
  const auto* model = std::ranges::find(kColmapModels, name, &ColmapModel::name);
  if (model == kColmapModels.end()) {
    section.Refuse(fmt::format(
        "has COLMAP's model {}, which is not supported; reconstruct with OPENCV or OPENCV_FISHEYE", Quote(name)));
  }
  const std::size_t centre = model->focal_lengths;
  const Parameters p = section.Numbers("parameters", centre + 2 + model->coefficients);
  const Parameters k(p.begin() + centre + 2, p.end());
  // COLMAP's first pixel has its centre at (0.5, 0.5).
  Camera camera{ReadImageSize(section, "size"), p[0], p[centre - 1], p[centre] - 0.5, p[centre + 1] - 0.5};
  if (model->projection == nullptr) camera.distortion = AsDistortion(k);
  return {camera, "parameters", "parameters", model->projection != nullptr ? model->projection(k) : nullptr, name};
}

bool IsTomlCamera(const StorageFile& section) {
  return section.Has("matrix") || section.Has("distortions") || (section.Has("size") && section.Has("rotation_count"));
}

ForeignCameras FindTomlCameras(const StorageFile& file) {
  ForeignCameras found{.format = "Anipose's or Pose2Sim's TOML", .read_lens = ReadTomlLens};
  for (const StorageFile& section : file.Sections()) {
    for (const StorageFile& part : section.key() == "cameras" ? section.Sections() : std::vector{section}) {
      if (!IsTomlCamera(part)) continue;
      found.sections.push_back(part);
      found.has_poses |= part.HasNonZero("rotation") || part.HasNonZero("translation");
      if (part.Has("rotation_count")) found.format = "Caliscope's TOML";
    }
  }
  if (found.sections.empty()) {
    file.Refuse(
        "is TOML with no camera's size, matrix and distortions; give Anipose's calibration.toml, Pose2Sim's Calib.toml "
        "or "
        "Caliscope's camera_array.toml");
  }
  return found;
}

ForeignCameras FindKalibrCameras(const StorageFile& file) {
  ForeignCameras found{.format = "Kalibr's camchain", .read_lens = ReadKalibrLens};
  for (const StorageFile& section : file.Sections()) {
    if (!section.Has("intrinsics") && !section.Has("camera_model")) continue;
    found.sections.push_back(section);
    found.has_poses |= section.Has("T_cn_cnm1") || section.Has("T_cam_imu");
  }
  return found;
}

// The digits that end a key, in a form that sorts by their value.
std::pair<std::size_t, std::string_view> NumberOfSection(const StorageFile& section) {
  const std::string_view key = section.key();
  const std::string_view digits = key.substr(key.find_last_not_of("0123456789") + 1);
  return {digits.size(), digits};
}

// Writers list cameras alphabetically, or in the order of a hash table.
void SortAndName(ForeignCameras& cameras) {
  if (std::ranges::all_of(cameras.sections,
                          [](const StorageFile& section) { return NumberOfSection(section).first > 0; }))
    std::ranges::stable_sort(cameras.sections, {}, NumberOfSection);
  std::set<std::string> keys, names;
  for (const StorageFile& section : cameras.sections) {
    if (!keys.insert(section.key()).second)
      section.Refuse(fmt::format("gives the camera {} more than once; keep the right one", Quote(section.key())));
    if (!section.Text("name").empty()) names.insert(section.Text("name"));
  }
  for (const StorageFile& section : cameras.sections)
    cameras.names.push_back(names.size() == keys.size() ? section.Text("name") : section.key());
}

}  // namespace

std::optional<ForeignCameras> FindForeignCameras(const StorageFile& file) {
  ForeignCameras cameras;
  if (file.syntax() == StorageSyntax::kColmap) {
    cameras = {.format = "COLMAP's list of cameras",
               .sections = file.Sections(),
               .are_names_arbitrary = true,
               .read_lens = ReadColmapLens};
  } else if (file.syntax() == StorageSyntax::kToml) {
    cameras = FindTomlCameras(file);
  } else if (!file.Has("camera_matrix")) {
    cameras = FindKalibrCameras(file);
  }
  if (cameras.sections.empty()) return std::nullopt;
  SortAndName(cameras);
  return cameras;
}

}  // namespace driftless
