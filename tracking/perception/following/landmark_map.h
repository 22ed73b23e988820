#pragma once

#include <span>
#include <vector>

#include "tracking/perception/following/landmark.h"

namespace driftless {

struct MoveFit {
  CameraMove move;
  double support = 0;      // The share of the landmarks in view that agree. Zero if those are all in one place.
  double first_share = 0;  // Of all those of the calibrated view, that agree.
};

// Landmarks over all that a camera has seen, by which its moves are measured. Those that people hide, or that were on
// people, have no say. Old ones stay, so a view that returns has not drifted.
class LandmarkMap {
 public:
  // `luma` shows the calibrated view.
  LandmarkMap(const Camera& camera, const PlaneView& luma);

  ImageSize size() const { return camera_.size; }
  // False of a stage so blank that its landmarks may all be on people.
  bool IsUsable() const;
  // False in the dark, or behind a hand.
  bool CouldBeSeenIn(const PlaneView& luma) const;

  // From a guess that is right to a few pixels, and by every `stride`th landmark. `turn_rad_per_s` is how fast the
  // camera turns. Allocates nothing.
  MoveFit Fit(const PlaneView& luma, const CameraMove& guess, double turn_rad_per_s, std::size_t stride = 1);
  // The root mean square by which the landmarks of the last fit move.
  double PixelsBetween(const CameraMove& a, const CameraMove& b) const;
  // Takes the last fit to be right, and learns from it how far away its landmarks are, and which of them fail.
  void Learn(const CameraMove& move);
  // Keeps only the landmarks of the calibrated view.
  void ForgetLater();
  // The last fit has failed, so its landmarks may soon be replaced.
  void Doubt();
  // Adds landmarks where the frame has none.
  void Renew(const PlaneView& luma, const CameraMove& move);

  // As last learnt.
  std::span<const LandmarkSight> sights() const { return sights_; }

 private:
  struct Match {
    std::size_t index;
    std::optional<LandmarkSight> sight;
    bool agrees = false;
  };

  Eigen::Vector2d PixelOf(const Eigen::Vector3d& ray, const CameraMove& move) const;
  std::optional<Eigen::Vector2d> Expected(const Landmark& mark, const CameraMove& move) const;
  Eigen::Matrix<double, 2, 3> SlopesAt(const Eigen::Vector3d& ray) const;
  void Improve(CameraMove& move, const CameraMove& guess, double turn_rad_per_s, double tolerance_px);

  Camera camera_;
  double max_radius_squared_;
  std::vector<Landmark> landmarks_;
  std::size_t first_count_ = 0;  // Those of the calibrated view, which are never dropped.
  int next_id_ = 0;
  std::vector<Match> matches_;
  std::vector<LandmarkSight> sights_;
};

}  // namespace driftless
