#pragma once

#include "tracking/cues.h"
#include "tracking/fusion/fix.h"
#include "tracking/fusion/kalman.h"
#include "tracking/fusion/suit_sample.h"

namespace driftless {

struct FusionOptions {
  Eigen::Vector3d camera_position;
  double scale_sigma = 0.012;  // Of the body's size, as a share.
  Cues cues;
};

// How far each of the priors holds at one sample. Shares are from 0 to 1.
struct Reliance {
  double slip_squared = 0;   // How wrong the suit's velocity has been around now,
  double slide_squared = 0;  // and how fast the supports have slid. The less, the more they are trusted.
  double flight = 0;
  double floor = 0;                                               // That the lowest point is on it.
  double rest = 0;                                                // That a foot or a hand rests on something,
  Eigen::Vector3d velocity_if_resting = Eigen::Vector3d::Zero();  // which would give the centre this velocity.
};

// A Kalman filter for the centre of mass, and for the ways in which its evidence errs over longer than a frame.
// It works at the body's own size, in which the picture and the suit agree. Only the floor tells the actor's true size.
struct CentreFilter : Gaussian<14> {
  static constexpr int kVelocity = 3;
  static constexpr int kSlip = 6;        // The error of the suit's velocity: metres a second in a jump.
  static constexpr int kSlide = 9;       // The velocity, along X and Z, of the support that seems to rest.
  static constexpr int kScale = 11;      // The share by which the actor is larger than the body, and so further away.
  static constexpr int kDepthBias = 12;  // The same, of the present pose and view alone.
  static constexpr int kFloor = 13;      // Where the body's soles are when the actor's are on the floor.

  explicit CentreFilter(const FusionOptions& options);
  CentreFilter(const Gaussian& state, const FusionOptions& options)
      : Gaussian(state), camera_position(options.camera_position) {}

  static Matrix Transition(double dt_s);

  // At the true size. Its covariance is that of the hips, which the body does not place exactly about its centre.
  Gaussian<3> OnStage() const;
  Eigen::Vector3d velocity() const { return mean.segment<3>(kVelocity); }
  Eigen::Vector3d slip() const { return mean.segment<3>(kSlip); }
  // Where a frame taken `age_s` ago would place the body, and how surely.
  Gaussian<3> ExpectedFix(double age_s) const;
  // Of the lowest point, above the floor.
  Gaussian<1> Clearance(const SuitSample& sample) const;

  // Keeps what is known of the actor's size and the floor.
  void ForgetMotion();
  void Advance(double dt_s, const Reliance& reliance);
  void ObserveSample(const SuitSample& sample, double heading_rad, const Reliance& reliance, bool is_seen,
                     const Cues& cues);
  // A witness leaves this out.
  void ObserveRest(const SuitSample& sample, const Reliance& reliance);
  // The fix was taken `age_s` ago, and `interval_s` after the one before. `trust` is from 0 to 1.
  void ObserveFix(const Fit& fit, double age_s, double interval_s, double trust);

  Eigen::Vector3d camera_position;
};

// From 1 down to 0 as a fix lies further from where it was expected.
double TrustInFix(const Fit& fit, const Gaussian<3>& expected);

}  // namespace driftless
