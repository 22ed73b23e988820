#pragma once

#include <string>
#include <vector>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

// A clip as the points that biomechanics works with: each joint's centre, then each end site that lies off its joint.
class MarkerSet {
 public:
  struct Marker {
    std::string label;        // ASCII letters, digits and _, and unique in any case.
    std::string description;  // Such as "left knee centre", if the joint has a role.
    int joint = 0;
    Eigen::Vector3d in_joint = Eigen::Vector3d::Zero();
  };

  // Of the frames from `first_frame` on. Throws InputError, with a clause, if there are none.
  MarkerSet(const Clip& clip, const Humanoid& humanoid, int first_frame);

  const std::vector<Marker>& markers() const { return markers_; }
  int frame_count() const { return clip_.frame_count() - first_frame_; }
  double rate_hz() const { return 1 / clip_.frame_time_s(); }

  // In the order of the markers, and valid until the next call. Frames count from `first_frame`.
  const std::vector<Eigen::Vector3d>& PositionsMm(int frame);

 private:
  const Clip& clip_;
  int first_frame_;
  std::vector<Marker> markers_;
  Pose pose_;
  std::vector<Rigid3d> world_from_joint_;
  std::vector<Eigen::Vector3d> positions_mm_;
};

}  // namespace driftless
