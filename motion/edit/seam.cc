#include "motion/edit/seam.h"

#include <algorithm>

#include "motion/figure.h"

namespace driftless {
namespace {

// Some frames' joints, about their centre on the floor.
struct Cloud {
  int frame;
  Eigen::Matrix3Xd points;
  Eigen::Vector3d centre;
};

std::vector<Cloud> CloudsIn(const SuitRecording& motion, FrameRange range, int reach) {
  constexpr int kMostClouds = 400;
  std::vector<Cloud> clouds;
  Pose pose;
  for (int frame = range.first; frame <= range.last; frame += (range.last - range.first) / kMostClouds + 1) {
    std::vector<Eigen::Vector3d> points;
    for (const int step : {-reach, -reach / 2, 0, reach / 2, reach}) {
      motion.clip.GetPose(frame + step, pose);
      const Figure figure(motion.clip.skeleton(), motion.humanoid, pose);
      for (const Role role : kAllRoles) {
        if (motion.humanoid.Has(role)) points.push_back(figure[role]);
      }
    }
    const Eigen::Map<Eigen::Matrix3Xd> all(points[0].data(), 3, std::ssize(points));
    const Eigen::Vector3d centre = all.rowwise().mean().cwiseProduct(Eigen::Vector3d(1, 0, 1));
    clouds.push_back({frame, all.colwise() - centre, centre});
  }
  return clouds;
}

// The best turn has a closed form (Kovar, Gleicher and Pighin, 2002).
Seam Align(const Cloud& a, const Cloud& b) {
  const auto dot = [&](int row_of_a, int row_of_b) { return a.points.row(row_of_a).dot(b.points.row(row_of_b)); };
  const double cosine = dot(0, 0) + dot(2, 2), sine = dot(0, 2) - dot(2, 0);
  const double squares = a.points.squaredNorm() + b.points.squaredNorm() - 2 * (dot(1, 1) + std::hypot(cosine, sine));
  const Eigen::Quaterniond turn = HeadingRotation(std::atan2(sine, cosine));
  return {a.frame, b.frame, {turn, a.centre - turn * b.centre}, std::sqrt(std::max(squares, 0.0) / a.points.cols())};
}

}  // namespace

Seam FindSeam(const SuitRecording& first, FrameRange leaving, const SuitRecording& second, FrameRange entering,
              int reach) {
  // Of seams within this of each other, the one that keeps most of both clips wins.
  constexpr double kSameMissM = 1e-5;
  const std::vector<Cloud> entries = CloudsIn(second, entering, reach);
  std::vector<Cloud> exits = CloudsIn(first, leaving, reach);
  std::ranges::reverse(exits);
  Seam best{.miss_m = HUGE_VAL};
  for (const Cloud& exit : exits) {
    for (const Cloud& entry : entries) {
      if (const Seam seam = Align(exit, entry); seam.miss_m < best.miss_m - kSameMissM) best = seam;
    }
  }
  return best;
}

}  // namespace driftless
