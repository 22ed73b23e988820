#include "tracking/perception/changed_places.h"

#include <algorithm>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "tracking/chamfer/shot_mask.h"

namespace driftless {
namespace {

constexpr std::size_t kMostPlaces = 6;
constexpr int kFewestChangedCells = 60;
constexpr int kBridgedCells = 5;  // Clothes that match the stage cut a person up.

}  // namespace

std::vector<Crop> ChangedPlaces(const LearntStage& stage, double pixel_aspect) {
  const Window& window = stage.window();
  if (window.empty()) return {};
  cv::Mat changed(window.height, window.width, CV_8U);
  SegmentShot(stage.ShotOf(window), {changed.data, changed.total()});
  cv::morphologyEx(changed, changed, cv::MORPH_CLOSE, cv::Mat::ones(kBridgedCells, kBridgedCells, CV_8U));
  cv::Mat labels, centroids;
  cv::Mat1i facts;
  std::vector<int> patches(cv::connectedComponentsWithStats(changed, labels, facts, centroids) - 1);
  std::iota(patches.begin(), patches.end(), 1);
  const auto area = [&](int patch) { return facts(patch, cv::CC_STAT_AREA); };
  std::erase_if(patches, [&](int patch) { return area(patch) < kFewestChangedCells; });
  std::ranges::stable_sort(patches, std::greater(), area);

  std::vector<Crop> crops;
  for (const int patch : std::span(patches).first(std::min(patches.size(), kMostPlaces))) {
    const Eigen::Vector2d size(facts(patch, cv::CC_STAT_WIDTH), facts(patch, cv::CC_STAT_HEIGHT));
    const Eigen::Vector2d corner(facts(patch, cv::CC_STAT_LEFT), facts(patch, cv::CC_STAT_TOP));
    const double reach = window.step * std::max(size.x() / pixel_aspect, size.y()) / 2;
    crops.push_back({window.PixelOf(corner + size / 2), {0, -Crop::kRoom * reach}, pixel_aspect});
  }
  return crops;
}

}  // namespace driftless
