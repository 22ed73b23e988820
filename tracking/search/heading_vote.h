#pragma once

#include <array>
#include <optional>

#include "tracking/search/blobs.h"

namespace driftless {

// Finds the suit's heading from frames as they come. One silhouette often fits a body facing away as well as one facing
// the camera, so every heading is tried until the actor's motion has told them apart.
class HeadingVote {
 public:
  // Fits the body at every heading, and returns the fit at the one that leads. Frames in which no fit reaches
  // `least_agreement` have no vote.
  Fit Add(const std::vector<Blob>& blobs, const Body& body, const PosedBody& posed, OutlineFitter& fitter,
          double least_agreement);

  bool IsSettled() const;

 private:
  static constexpr int kHeadings = 12;

  int Leader() const;

  std::array<double, kHeadings> votes_{};
};

}  // namespace driftless
