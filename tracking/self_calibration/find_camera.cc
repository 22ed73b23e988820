#include "tracking/self_calibration/find_camera.h"

#include "tracking/estimation/terms/shared_priors.h"
#include "tracking/self_calibration/actor_fit.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

constexpr double kUsualFocalShare = 0.8;  // Of the longer side: a phone's main camera, or a webcam.
constexpr double kUnknownZoomSigma = 0.3;
constexpr double kStatedZoomSigma = 0.12;  // Stabilisation crops the picture by an amount that is not stated.
constexpr double kVideoCrop = 1.1;
constexpr double kUsualPitchRad = 0.17, kSteepPitchRad = 0.7;
constexpr double kAnyTiltRad = 0.5;
// Further from the actor's up than this, the edges are of something that leans.
constexpr double kMostLeanRad = 0.2;

// `up` is in the camera's frame. It looks along -Z.
Camera WithUp(Camera camera, const Vector3d& up) {
  const Vector3d ahead = std::abs(up.z()) < 0.99 ? Vector3d(Vector3d::UnitZ()) : Vector3d(-Vector3d::UnitY());
  const Vector3d right = ahead.cross(up).normalized();
  Eigen::Matrix3d camera_from_stage;
  camera_from_stage << right, up, right.cross(up);
  camera.camera_from_stage = Rigid3d{Eigen::Quaterniond(camera_from_stage.transpose()), {0, 1.5, 4}}.Inverse();
  return camera;
}

Vector3d UpOf(const Camera& camera) { return camera.camera_from_stage.rotation * Vector3d::UnitY(); }

Vector3d Pitched(const Eigen::Vector2d& up_in_picture, double pitch_rad) {
  return (Vector3d() << std::cos(pitch_rad) * up_in_picture.normalized(), -std::sin(pitch_rad)).finished();
}

Vector3d AxisNearest(const Vector3d& direction, const Eigen::Matrix3d& axes) {
  const Vector3d along = axes.transpose() * direction;
  int nearest = 0;
  along.cwiseAbs().maxCoeff(&nearest);
  return std::copysign(1.0, along[nearest]) * axes.col(nearest);
}

// Likeliest first. People mostly stand, and pictures are mostly upright.
std::vector<Vector3d> UpsToTry(std::span<const Glimpse> glimpses, const RoomFit& room) {
  const Eigen::Vector2d upright(0, -1);
  Eigen::Vector2d people = 1e-3 * upright;
  for (const Glimpse& glimpse : glimpses) {
    for (const Person& person : glimpse.people) people += person.best_crop.up;
  }
  std::vector<Vector3d> ups;
  const auto add = [&](const Vector3d& up) {
    if (std::ranges::none_of(ups, [&](const Vector3d& it) { return (it - up).norm() < kMostLeanRad; }))
      ups.push_back(up);
  };
  for (const double pitch_rad : {kUsualPitchRad, kSteepPitchRad}) {
    for (const Eigen::Vector2d& in_picture : {people, upright}) {
      if (room.axes) add(AxisNearest(Pitched(in_picture, pitch_rad), *room.axes));
      add(Pitched(in_picture, pitch_rad));
    }
  }
  return ups;
}

struct Match {
  Camera camera;
  const Performance* performance;
  AlignmentResult result;
};

std::optional<Match> MatchAnActor(std::span<const Glimpse> glimpses, const RoomFit& room,
                                  std::span<const SoughtActor> actors) {
  std::optional<Match> best;
  for (const Vector3d& up : UpsToTry(glimpses, room)) {
    const Camera camera = WithUp(room.lens, up);
    std::vector<KeyFrame> key_frames;
    for (const Glimpse& glimpse : glimpses) key_frames.push_back(glimpse.AsKeyFrame(camera));
    for (const auto& [performance, range] : actors) {
      const std::optional<AlignmentResult> result = FindAlignment(key_frames, *performance, range);
      const auto rank = [](const AlignmentResult& it) { return std::pair(it.verdict, it.likeness); };
      if (result && (!best || rank(*result) > rank(best->result))) best = Match{camera, performance, *result};
      if (best && best->result.verdict == Verdict::kMatch) return best;
    }
  }
  return best;
}

CameraCovariance CovarianceOf(const RoomFit& room, const Camera& camera, bool has_turned) {
  Eigen::Vector<double, CameraAt::kDelay> sigmas = Eigen::Vector<double, CameraAt::kDelay>::Zero();
  sigmas[CameraAt::kShift + 1] = kNoise.moved_camera_m;
  sigmas[CameraAt::kTurn] = sigmas[CameraAt::kTurn + 2] = room.axes ? kNoise.room_tilt_rad : kNoise.actor_tilt_rad;
  Eigen::Matrix<double, CameraAt::kDelay, 5> by_room = Eigen::Matrix<double, CameraAt::kDelay, 5>::Zero();
  if (room.axes)
    by_room.block<3, 3>(CameraAt::kTurn, 0) = -camera.camera_from_stage.rotation.conjugate().toRotationMatrix();
  by_room.row(CameraAt::kTurn + 1).setZero();
  by_room(CameraAt::kZoom, 3) = 1;
  // The bulge is about the calibrated view's middle, which a panning camera has left.
  by_room(CameraAt::kBulge, 4) = has_turned ? 0 : 1;
  return BoardCovariance() + by_room * room.covariance * by_room.transpose() +
         CameraCovariance(sigmas.cwiseAbs2().asDiagonal());
}

}  // namespace

LensGuess GuessCamera(ImageSize size, const StatedOptics& stated) {
  // Standard definition never has square pixels, though its files seldom say so.
  const double usual_width = size == ImageSize{720, 576} ? 12.0 / 11 : size == ImageSize{720, 480} ? 10.0 / 11 : 1;
  const double pixel_width = stated.pixel_width.value_or(usual_width);
  const double longer_side = std::max<double>(size.width * pixel_width, size.height);
  const double focal = longer_side * (stated.focal_35mm ? kVideoCrop * *stated.focal_35mm / 36 : kUsualFocalShare);
  LensGuess guess = GuessPose({size, focal / pixel_width, focal, (size.width - 1) / 2.0, (size.height - 1) / 2.0});
  guess.zoom_sigma = stated.focal_35mm ? kStatedZoomSigma : kUnknownZoomSigma;
  return guess;
}

LensGuess GuessPose(Camera lens) {
  LensGuess guess{WithUp(std::move(lens), Pitched({0, -1}, kUsualPitchRad))};
  if (!guess.camera.HasMeasuredLens()) {
    guess.zoom_sigma = std::sqrt((*guess.camera.covariance)(CameraAt::kZoom, CameraAt::kZoom));
    guess.camera.distortion = {};
  }
  guess.camera.covariance.reset();
  return guess;
}

std::optional<FoundCamera> FindCamera(std::span<Glimpse> glimpses, const LensGuess& guess,
                                      std::span<const SoughtActor> actors) {
  if (glimpses.empty()) return std::nullopt;
  RoomFit room = FitRoom(glimpses, guess, true);
  const auto take_moves = [&] {
    for (std::size_t index = 0; index < glimpses.size(); ++index) glimpses[index].move = room.moves[index];
  };
  take_moves();
  const std::optional<Match> match = MatchAnActor(glimpses, room, actors);
  if (!match) return std::nullopt;
  const auto fit_from = [&](const Vector3d& up, double tilt_sigma_rad) {
    // A new up turns the heading a little, which the fit finds.
    const Camera camera = WithUp(room.lens, up);
    const std::vector<RoughPlace> path = RoughPath(glimpses, camera, *match->performance, match->result.alignment);
    return path.empty() ? camera : FitToActor(camera, path, tilt_sigma_rad);
  };
  Camera camera = fit_from(UpOf(match->camera), kAnyTiltRad);
  if (room.axes && (AxisNearest(UpOf(camera), *room.axes) - UpOf(camera)).norm() < kMostLeanRad) {
    camera = fit_from(AxisNearest(UpOf(camera), *room.axes), 1e-4);
  } else {
    room = FitRoom(glimpses, guess, false);
    take_moves();
    camera = fit_from(UpOf(camera), kAnyTiltRad);
  }
  const auto has_turned = [](const Glimpse& it) { return it.move.TurnRad() > kMostLeanRad; };
  camera.covariance = CovarianceOf(room, camera, std::ranges::any_of(glimpses, has_turned));
  return FoundCamera{camera, room.axes.has_value(), match->result.verdict != Verdict::kMismatch};
}

void LoosenPlace(double heading_sigma_rad, Camera& camera) {
  if (!camera.covariance) camera.covariance = BoardCovariance();
  for (const int axis : {0, 2}) (*camera.covariance)(axis, axis) += kNoise.placed_camera_m * kNoise.placed_camera_m;
  (*camera.covariance)(CameraAt::kTurn + 1, CameraAt::kTurn + 1) += heading_sigma_rad * heading_sigma_rad;
}

}  // namespace driftless
