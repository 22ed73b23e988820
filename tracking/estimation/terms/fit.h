#pragma once

#include <Eigen/Cholesky>

#include "tracking/estimation/fix.h"
#include "tracking/estimation/terms/term.h"

namespace driftless {

// Where a fit would find the centre, in a frame of `age_s` before the moment.
struct ExpectedFit {
  static constexpr int kRows = 3;

  template <typename T>
  Eigen::Vector3<T> operator()(const MomentOf<T>& now, const ActorOf<T>& actor, const CameraOf<T>& camera) const {
    return viewpoint.Seen(CentreInFrame(now, camera, age_s), actor, camera) +
           (near - viewpoint.position) * T(now[MomentAt::kDepthError] + now[MomentAt::kFitOffset]);
  }

  const Viewpoint& viewpoint;
  double age_s;
  // The centre as last estimated. Were the errors shares of the unknown one, inertia would use them to shrink the path;
  // were they shares of the fit's, they would be used to shrink its noise.
  Eigen::Vector3d near;
};

// The chamfer back end's fit of one frame's outline, with the body as it was then corrected.
struct FitTerm {
  static constexpr int kRows = 4;

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const MomentOf<T>& now, const ActorOf<T>& actor, const CameraOf<T>& camera) const {
    const Eigen::Vector3<T> miss = ExpectedFit{viewpoint, fix.age_s, near}(now, actor, camera) - fix.centre;
    Eigen::Vector<T, kRows> residuals;
    residuals << (std::sqrt(fix.share * fix.trust) * fix.whitening).lazyProduct(miss),
        fix.heading_weight * Wrapped(now[MomentAt::kHeading] - camera[CameraAt::kTurn + 1] - fix.heading_rad);
    return residuals;
  }

  // The fix came `interval_s` after that camera's last.
  static TiedFix Tie(const Fix& fix, const Moment& moment, double interval_s,
                     const Eigen::Vector3d& further_doubt = Eigen::Vector3d::Zero()) {
    const Eigen::Matrix3d covariance = fix.fit.covariance + further_doubt * further_doubt.transpose();
    const auto share = [&](double memory_s) { return std::clamp(interval_s / memory_s, 1e-3, 1.0); };
    return {.camera = fix.camera,
            .age_s = ToSeconds(moment.sample.time - fix.time),
            .centre = fix.fit.placement.centre,
            .whitening = (kNoise.fit_variance_share * covariance).llt().matrixL().solve(Eigen::Matrix3d::Identity()),
            .heading_rad = fix.fit.heading.value,
            .heading_weight = std::sqrt(fix.fit.heading.information * share(kNoise.fit_heading_memory_s)),
            .share = share(kNoise.fit_memory_s)};
  }

  static void Reweigh(TiedFix& tied, const Eigen::Vector3d& expected) {
    tied.trust = CauchyWeight((tied.whitening * (expected - tied.centre)).squaredNorm(), kNoise.fit_outlier_sigmas);
  }

  const Viewpoint& viewpoint;
  const TiedFix& fix;
  Eigen::Vector3d near;
};

// Ties the fixes of all cameras, which come about in order of time.
class FixBinder {
 public:
  TiedFix Tie(const TermSetting& setting, const Fix& fix, const Moment& moment) {
    const auto sight_of = [&](int camera) {
      return (fix.fit.placement.centre - setting.viewpoints[camera].position).eval();
    };
    const Eigen::Vector3d sight = sight_of(fix.camera);
    is_crossed_ = false;
    for (int other = 0; other < std::ssize(setting.viewpoints); ++other) {
      is_crossed_ |= lasts_[other] && fix.time - *lasts_[other] < kLostAfter &&
                     sight.normalized().cross(sight_of(other).normalized()).norm() > kNoise.crossing_rad;
    }
    const std::optional<VideoTime> last = std::exchange(lasts_[fix.camera], fix.time);
    return FitTerm::Tie(fix, moment, last ? ToSeconds(fix.time - *last) : HUGE_VAL,
                        (is_crossed_ ? kNoise.crossed_depth_share : 0) * sight);
  }
  // Whether another camera saw the actor too, from aside, at the last fix.
  bool is_crossed() const { return is_crossed_; }

 private:
  std::array<std::optional<VideoTime>, kMostCameras> lasts_;
  bool is_crossed_ = false;
};

}  // namespace driftless
