#pragma once

#include "tracking/chamfer/outline_matcher.h"
#include "tracking/estimation/linkage.h"
#include "tracking/estimation/terms/term.h"

namespace driftless {

// Each point of the body's outline lies on the mask's, in one camera's views. This is what teaches the corrections.
class OutlineTerm {
 public:
  // After the body has been reshaped.
  void SetBody(const Body& body) { matcher_.SetBody(body); }
  // Points further off than `reach_m` have no say.
  void Add(Linkage& linkage, const Camera& camera, double reach_m, Equations& equations);
  void Forget();

 private:
  OutlineMatcher matcher_;
  // Sums over the views so far, of their weights and of how far they showed each part.
  double weight_ = 0;
  std::array<double, kPartCount> presence_{};
};

// A view has a placement of its own, as the outline says far more of it than the path does. But its distance is the
// path's.
struct ViewDepth {
  static constexpr int kRows = 1;

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const Eigen::Vector3<T>& seen, const MomentOf<T>& now, const ActorOf<T>& actor,
                                     const CameraOf<T>& camera) const {
    const T share =
        (seen - viewpoint.Seen(CentreInFrame(now, camera, age_s), actor, camera)).dot(sight) / sight.squaredNorm();
    return Eigen::Vector<T, kRows>((share - now[MomentAt::kDepthError]) / sigma_share);
  }

  const Viewpoint& viewpoint;
  double age_s;
  Eigen::Vector3d sight;  // From the camera to the body.
  double sigma_share;
};

void AddViewDepth(Linkage& linkage, const Viewpoint& viewpoint, Equations& equations);

}  // namespace driftless
