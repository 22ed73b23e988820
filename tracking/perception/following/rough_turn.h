#pragma once

#include "calibration/camera.h"

namespace driftless {

// A frame reduced to some 300 pixels across, in even light.
class Thumbnail {
 public:
  explicit Thumbnail(const PlaneView& luma);

  // How the camera has turned from an earlier one to this, by up to about 12 degrees, and right to a few pixels of the
  // frame. Nullopt if most of the picture does not say so.
  std::optional<Eigen::Quaterniond> TurnSince(const Thumbnail& earlier, const Camera& camera) const;

 private:
  PlaneView view() const { return {levels_.data(), size_.width, size_}; }

  ImageSize size_;
  int reduction_;
  std::vector<std::uint8_t> levels_;
};

}  // namespace driftless
