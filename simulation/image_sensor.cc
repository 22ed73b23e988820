#include "simulation/image_sensor.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

namespace driftless::simulation {
namespace {

constexpr double kNoiseSigma = 1.5;
constexpr double kExposureWander = 0.025;
constexpr int kNoiseTableSize = 1 << 16;
constexpr int kFractionBits = 7;  // Keeps the arithmetic within 16 bits.
constexpr int kOne = 1 << kFractionBits;

// BT.709, limited range.
const cv::Matx34f kYuvFromRgb(0.1826F, 0.6142F, 0.0620F, 16,     //
                              -0.1006F, -0.3386F, 0.4392F, 128,  //
                              0.4392F, -0.3989F, -0.0403F, 128);

}  // namespace

ImageSensor::ImageSensor(const cv::Mat3b& backdrop, bool monochrome, double duration_s, const Random& random)
    : monochrome_(monochrome),
      random_(random),
      noise_(kNoiseTableSize),
      backdrop_({backdrop.cols, backdrop.rows}, kEncoding),
      frame_(backdrop_) {
  for (std::int16_t& noise : noise_) noise = static_cast<std::int16_t>(std::lround(random_.Normal(kNoiseSigma * kOne)));
  exposure_ = Wander(random_, duration_s, 2, Eigen::Vector3d::Constant(kExposureWander));
  Paste({{{}, backdrop.size()}, backdrop}, backdrop_);
}

void ImageSensor::Paste(const Patch& patch, Frame& frame) const {
  cv::Mat yuv;
  cv::transform(patch.rgb, yuv, kYuvFromRgb);
  std::array<cv::Mat, 3> channels;
  cv::split(yuv, channels.data());
  for (int plane = 0; plane < (monochrome_ ? 1 : 3); ++plane) {
    const int shrink = plane == 0 ? 1 : 2;
    const ImageSize size = frame.view().planes[plane].size;
    const cv::Mat1b whole(size.height, size.width, frame.plane(plane).data());
    cv::Mat target = whole(cv::Rect(patch.area.tl() / shrink, patch.area.size() / shrink));
    cv::resize(channels[plane], target, target.size(), 0, 0, cv::INTER_AREA);
  }
}

void ImageSensor::ApplyGainAndNoise(int plane, double gain) {
  const ImageSize size = frame_.view().planes[plane].size;
  const int neutral = plane == 0 ? kEncoding.black_level() : 128;
  const auto extra_gain = static_cast<std::int16_t>(std::lround((gain - 1) * kOne * 8));
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* row = frame_.plane(plane).data() + std::ptrdiff_t{y} * size.width;
    const std::int16_t* noise = noise_.data() + random_.Integer(0, kNoiseTableSize - size.width);
    for (int x = 0; x < size.width; ++x) {
      const auto brightening = static_cast<std::int16_t>((row[x] - neutral) * extra_gain);
      const auto change = static_cast<std::int16_t>((brightening >> 3) + noise[x] + kOne / 2);
      const auto value = static_cast<std::int16_t>(row[x] + (change >> kFractionBits));
      row[x] = static_cast<std::uint8_t>(std::clamp<std::int16_t>(value, 0, 255));
    }
  }
}

FrameView ImageSensor::Expose(const Patch& patch, double video_time_s) {
  frame_ = backdrop_;
  if (!patch.area.empty()) Paste(patch, frame_);
  const double gain = 1 + exposure_.At(video_time_s).x();
  for (int plane = 0; plane < (monochrome_ ? 1 : 3); ++plane) ApplyGainAndNoise(plane, gain);
  frame_.set_time(VideoTime(FromSeconds(video_time_s)));
  return frame_.view();
}

}  // namespace driftless::simulation
