#pragma once

// The unknowns of one actor, besides the body's Corrections.
//
// Places are in the stage's axes, but at the body's own size, at which the picture and the suit agree: in metres they
// are larger by the actor's scale. So motion has no say in the scale. It would always prefer a smaller actor.

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "calibration/camera.h"
#include "tracking/cues.h"
#include "tracking/estimation/suit_sample.h"

namespace driftless {

// Of each of the suit's samples.
struct MomentAt {
  static constexpr int kCentre = 0;  // Of mass.
  static constexpr int kVelocity = 3;
  static constexpr int kSlip = 6;  // The error of the suit's velocity: metres a second in a jump.
  static constexpr int kHeading = 9;
  static constexpr int kHeadingDrift = 10;  // Radians a second.
  static constexpr int kDepthError = 11;    // The share by which the picture shows the body too far away,
  static constexpr int kFitOffset = 12;     // and a fit further still.
  static constexpr int kSize = 13;
};

// Of the whole take.
struct ActorAt {
  static constexpr int kScale = 0;  // The share by which the actor is larger than the body.
  static constexpr int kFloor = 1;
  static constexpr int kSize = 2;
};

template <typename T>
using MomentOf = Eigen::Vector<T, MomentAt::kSize>;
template <typename T>
using ActorOf = Eigen::Vector<T, ActorAt::kSize>;
template <typename T>
using CameraOf = Eigen::Vector<T, CameraAt::kSize>;

// The unknowns that all moments share are the actor's, and then each camera's.
constexpr int SharedSize(int cameras) { return ActorAt::kSize + cameras * CameraAt::kSize; }
constexpr int CameraInShared(int camera) { return SharedSize(camera); }

// A camera as calibrated, and what its unknowns do to a small body's place in the picture.
struct Viewpoint {
  explicit Viewpoint(const Camera& camera)
      : position(camera.PositionOnStage()),
        axis(camera.camera_from_stage.rotation.conjugate() * Eigen::Vector3d::UnitZ()) {}

  // Where a place seems to be, by the calibration.
  template <typename T>
  Eigen::Vector3<T> Seen(const Eigen::Vector3<T>& place, const ActorOf<T>& actor, const CameraOf<T>& camera) const {
    const Eigen::Vector3<T> sight = place - Origin(actor, camera);
    return position + sight - Distortion(sight, camera);
  }
  template <typename T>
  Eigen::Vector3<T> Unseen(const Eigen::Vector3<T>& seen, const ActorOf<T>& actor, const CameraOf<T>& camera) const {
    const Eigen::Vector3<T> sight = seen - position;
    return Origin(actor, camera) + sight + Distortion(sight, camera);
  }

  // How the camera's turn and lens move the end of a line of sight. What bulges is larger, and so seems nearer.
  template <typename T>
  Eigen::Vector3<T> Distortion(const Eigen::Vector3<T>& sight, const CameraOf<T>& camera) const {
    constexpr double kWidestSquared = 2;
    const T depth = sight.dot(axis);
    const Eigen::Vector3<T> across = sight - axis * depth;
    const T radius_squared =
        across.squaredNorm() < kWidestSquared * depth * depth ? across.squaredNorm() / (depth * depth) : T(0);
    return camera.template segment<3>(CameraAt::kTurn).cross(sight) + axis * T(camera[CameraAt::kZoom] * depth) +
           (sight * 2.0 - across) * T(camera[CameraAt::kBulge] * radius_squared);
  }

  Eigen::Vector3d position, axis;

 private:
  template <typename T>
  Eigen::Vector3<T> Origin(const ActorOf<T>& actor, const CameraOf<T>& camera) const {
    return (position + camera.template segment<3>(CameraAt::kShift)) / (1.0 + actor[ActorAt::kScale]);
  }
};

// What all terms are told.
struct TermSetting {
  TermSetting(std::span<const Camera> cameras, const Cues& given_cues) : cues(given_cues) {
    for (const Camera& camera : cameras) viewpoints.emplace_back(camera);
  }

  int shared_size() const { return SharedSize(static_cast<int>(viewpoints.size())); }

  boost::container::static_vector<Viewpoint, kMostCameras> viewpoints;
  Cues cues;
};

// A fix, as evidence on the first moment that is not before it.
struct TiedFix {
  int camera = 0;
  double age_s = 0;
  Eigen::Vector3d centre;
  Eigen::Matrix3d whitening;  // Turns a miss into sigmas.
  double heading_rad = 0, heading_weight = 0;
  double share = 1;  // Of a frame whose error is its own.
  double trust = 1;
};

// One sample's unknowns, its evidence, and the weights that the terms have drawn from the estimate.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector cannot make it too long.
struct Moment {
  Eigen::Vector3d centre() const { return values.segment<3>(MomentAt::kCentre); }

  SuitSample sample;
  MomentOf<double> values = MomentOf<double>::Zero();
  boost::container::small_vector<TiedFix, 2> fixes;
  bool is_seen = false;  // A fix came shortly before.
  double fit_shift = 0;  // The share by which new corrections move the fits away, from this moment on.
  double roughness = 0;  // From 1 while the fits' corrections are unknown, to 0.

  double slip_squared = 0;
  double surprise_squared = 0;
  double on_floor = 0;
};

}  // namespace driftless
