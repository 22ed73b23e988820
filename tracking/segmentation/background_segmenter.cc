#include "tracking/segmentation/background_segmenter.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace driftless {
namespace {

// Tolerances in 8-bit levels: a floor for compression, and a multiple of the median difference for noise.
constexpr float kLumaTolerance = 7;
constexpr float kChromaTolerance = 5;
constexpr float kToleranceOverNoise = 4;
// Keeps black pixels from deciding the gain.
constexpr float kGainDamping = 4;

// The median of `measure` over the sparse grid. The actor covers too little of a picture to move it.
template <typename Measure>
float SparseMedian(ImageSize size, Measure measure) {
  std::array<float, kSparseGridSide * kSparseGridSide> values{};
  std::size_t count = 0;
  ForSparsePixels(size, [&](int x, int y) { values[count++] = measure(x, y); });
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

Lighting MeasureLighting(const FrameView& frame, const FrameView& background) {
  Lighting lighting{.black_level = static_cast<float>(frame.encoding.black_level())};
  const auto level = [&](const FrameView& picture, int plane, int x, int y) {
    const int subsampling = plane == 0 ? 1 : 2;
    const int stored = picture.planes[plane].row(y / subsampling)[x / subsampling];
    return plane == 0 ? std::max(stored - lighting.black_level, 0.0F) : stored - 128.0F;
  };
  const auto change = [&](int plane, int x, int y) {
    return level(frame, plane, x, y) - lighting.gain * level(background, plane, x, y);
  };
  const ImageSize size = frame.size();
  lighting.gain = SparseMedian(size, [&](int x, int y) {
    return (level(frame, 0, x, y) + kGainDamping) / (level(background, 0, x, y) + kGainDamping);
  });
  lighting.u_shift = SparseMedian(size, [&](int x, int y) { return change(1, x, y); });
  lighting.v_shift = SparseMedian(size, [&](int x, int y) { return change(2, x, y); });
  const float luma_noise = SparseMedian(size, [&](int x, int y) { return std::abs(change(0, x, y)); });
  const float chroma_noise = SparseMedian(size, [&](int x, int y) {
    return std::abs(change(1, x, y) - lighting.u_shift) + std::abs(change(2, x, y) - lighting.v_shift);
  });
  lighting.luma_tolerance = std::hypot(kLumaTolerance, kToleranceOverNoise * luma_noise);
  lighting.chroma_tolerance = std::hypot(kChromaTolerance, kToleranceOverNoise * chroma_noise);
  return lighting;
}

}  // namespace

BackgroundSegmenter::BackgroundSegmenter(Frame background)
    : background_(std::move(background)), edges_(background_.plane(0).size()) {
  const ImageSize size = background_.view().size();
  const cv::Mat luma(size.height, size.width, CV_8U, background_.plane(0).data());
  cv::Mat edges(size.height, size.width, CV_8U, edges_.data());
  cv::morphologyEx(luma, edges, cv::MORPH_GRADIENT, cv::Mat());
}

void BackgroundSegmenter::SetFrame(const FrameView& frame) {
  frame_ = frame;
  lighting_ = MeasureLighting(frame, background_.view());
}

void BackgroundSegmenter::ClassifyRow(const Window& window, int row, CellRow& is_actor) const {
  YuvRow seen;
  YuvRow stage;
  CellRow edges;
  SampleRow(frame_, window, row, seen);
  SampleRow(background_.view(), window, row, stage);
  SampleRow(PlaneView{edges_.data(), frame_.size().width, frame_.size()}, window, row, edges);
  DiffersFromBackground(window.width, seen, stage, edges, lighting_, is_actor);
}

}  // namespace driftless
