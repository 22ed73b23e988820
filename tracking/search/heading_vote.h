#pragma once

#include <array>
#include <optional>

#include "tracking/search/blobs.h"

namespace driftless {

// Finds the suit's heading from frames as they come. One silhouette often fits a body facing away as well as one facing
// the camera, so every heading is tried until the actor's motion has told them apart.
class HeadingVote {
 public:
  static constexpr int kHeadings = 12;

  // Begins a round on one frame's blobs, if there are any.
  void Begin(std::vector<Blob> blobs, const PosedBody& posed);
  bool is_in_round() const { return !blobs_.empty(); }
  int tried() const { return tried_; }
  // Fits the body at further headings, until `count` have been tried. With the last, it returns the fit at the heading
  // that leads. A round in which no fit reaches `least_agreement` has no vote.
  std::optional<Fit> TryUpTo(int count, const Body& body, OutlineFitter& fitter, double least_agreement);

  double LeadingHeadingRad() const;
  bool IsSettled() const;

 private:
  int Leader() const;

  std::array<double, kHeadings> votes_{};
  std::vector<Blob> blobs_;
  PosedBody posed_;
  std::array<Fit, kHeadings> fits_;
  int tried_ = 0;
};

}  // namespace driftless
