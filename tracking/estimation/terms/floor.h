#pragma once

#include "tracking/estimation/linkage.h"
#include "tracking/estimation/terms/term.h"

namespace driftless {

// From 0 to 1: how far a point at this height, known to `vagueness_m`, is taken to be on the floor.
double OnFloor(double clearance_m, double vagueness_m, double rise_m_per_s);

// Out of view, the body's lowest point is on the floor.
struct UnseenFloor {
  static constexpr int kRows = 1;

  template <typename T>
  T Clearance(const MomentOf<T>& now, const ActorOf<T>& actor) const {
    return now[MomentAt::kCentre + 1] - moment.sample.drop_m - actor[ActorAt::kFloor];
  }

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const MomentOf<T>& now, const ActorOf<T>& actor) const {
    const double weight = std::sqrt(moment.on_floor * moment.sample.dt_s / kNoise.view_memory_s) / kNoise.sole_m;
    return Eigen::Vector<T, kRows>(weight * Clearance(now, actor));
  }

  static void Reweigh(Moment& now, const ActorOf<double>& actor) {
    now.on_floor = now.is_seen || !now.sample.shows_motion()
                       ? 0
                       : OnFloor(UnseenFloor{now}.Clearance(now.values, actor), kNoise.widest_floor_m,
                                 now.values[MomentAt::kVelocity + 1] - now.sample.drop_rate);
  }

  const Moment& moment;
};

// The height above the floor of a point that a view shows. A body that is too large is seen too far away and sinks into
// the floor, which tells the scale.
struct SeenClearance {
  static constexpr int kRows = 1;

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const Eigen::Vector3<T>& seen, const MomentOf<T>& now, const ActorOf<T>& actor,
                                     const CameraOf<T>& camera) const {
    const Eigen::Vector3<T> point = seen - (seen - viewpoint.position) * now[MomentAt::kDepthError];
    return Eigen::Vector<T, kRows>(viewpoint.Unseen(point, actor, camera).y() - actor[ActorAt::kFloor]);
  }

  const Viewpoint& viewpoint;
};

// Any part of the body may rest on the floor. `doubt` is what is believed of the shared unknowns so far.
void AddFloor(Linkage& linkage, const Viewpoint& viewpoint, const Gaussian& doubt, Equations& equations);

}  // namespace driftless
