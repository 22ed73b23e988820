#pragma once

#include <cstdint>
#include <vector>

#include "base/frame_view.h"
#include "simulation/curve.h"
#include "simulation/figure_renderer.h"

namespace driftless::simulation {

// Turns rendered pictures into a camera's frames: YUV, with noise and an exposure that wanders.
class ImageSensor {
 public:
  static constexpr ColorEncoding kEncoding{ColorMatrix::kBt709, false};

  // The backdrop's sides are even.
  ImageSensor(const cv::Mat3b& backdrop, bool monochrome, double duration_s, const Random& random);

  // The backdrop with `patch` on it, valid until the next call.
  FrameView Expose(const Patch& patch, double video_time_s);

 private:
  void Paste(const Patch& patch, Frame& frame) const;
  void ApplyGainAndNoise(int plane, double gain);

  bool monochrome_;
  Random random_;
  Curve<Eigen::Vector3d> exposure_;
  std::vector<std::int16_t> noise_;  // In fixed point. Each row takes a random stretch of it.
  Frame backdrop_;
  Frame frame_;
};

}  // namespace driftless::simulation
