#pragma once

#include <deque>
#include <numbers>

#include "calibration/camera.h"
#include "tracking/body/body.h"
#include "tracking/perception/person.h"

namespace driftless {

inline constexpr int kHeadings = 24;
inline constexpr double kHeadingStepRad = 2 * std::numbers::pi / kHeadings;

using PerHeading = Eigen::Array<float, kHeadings, 1>;

inline int NearestHeading(double heading_rad) {
  return static_cast<int>(std::lround(TurnBetween(0, heading_rad) / kHeadingStepRad) + kHeadings) % kHeadings;
}

// A person's keypoints as directions from the camera, to compare with poses wherever the person may stand.
class SightLines {
 public:
  // `prominence` scales every likeness.
  SightLines(const Keypoints& keypoints, const Camera& camera, double prominence = 1);

  // From 0 to 1, how closely the joints lie on those lines of sight, once they are placed at their best.
  PerHeading Likeness(const KeyJoints& joints) const;
  // Where that is, at one heading. Nullopt if it is behind the camera.
  std::optional<Placement> Place(const KeyJoints& joints, double heading_rad, const Camera& camera) const;

 private:
  using Coordinates = Eigen::Array<float, 2, kKeypointCount>;
  struct Solved;

  // For points relative to the body's centre, on the stage's axes. `swap` is 1 to exchange left and right.
  Solved Solve(const Eigen::Matrix<float, 3, kKeypointCount>& points, int swap) const;

  Eigen::Matrix3f view_from_stage_;                 // Its z points at the person.
  Coordinates slopes_;                              // x / z and y / z.
  Eigen::Array<float, 1, kKeypointCount> weights_;  // They sum to 1.
  float prominence_;
};

// One for each. A mirror shows the actor again, but smaller, so the larger ones count a little more.
std::vector<SightLines> SightLinesOf(const std::deque<Person>& people, const Camera& camera);

// How far away a person seems in any pose, by the lengths of their trunk and legs. Nullopt if too little of them shows.
std::optional<double> ApparentDistance(const Keypoints& keypoints, const KeyJoints& joints, const Camera& camera);

// The crop that a body would fill, or nullopt if the camera cannot see its hips.
std::optional<Crop> CropOf(const PosedBody& posed, const Placement& placement, const Camera& camera,
                           double max_radius_squared);

}  // namespace driftless
