#include "calibration/lens/coverage.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace driftless {

PictureCoverage::PictureCoverage(const std::vector<BoardView>& views, ImageSize size)
    : size_(size), cells_(kCells * kCells) {
  cv::Mat cells(kCells, kCells, CV_8U, cells_.data());
  for (const BoardView& view : views) {
    std::vector<cv::Point> corners, hull;
    for (const Corner& corner : view.corners) {
      corners.emplace_back(corner.pixel.x() * kCells / size.width, corner.pixel.y() * kCells / size.height);
    }
    cv::convexHull(corners, hull);
    cv::fillConvexPoly(cells, hull, 1);
  }
}

double PictureCoverage::Share() const { return static_cast<double>(std::ranges::count(cells_, 1)) / cells_.size(); }

std::vector<std::string_view> PictureCoverage::Gaps() const {
  constexpr std::array kNames = {"top left", "top",         "top right", "left",        "centre",
                                 "right",    "bottom left", "bottom",    "bottom right"};
  constexpr double kEnough = 0.3;
  constexpr int kThird = kCells / 3;
  const cv::Mat cells = cv::Mat(cells_).reshape(1, kCells);
  std::vector<std::string_view> gaps;
  for (int ninth = 0; ninth < 9; ++ninth) {
    const cv::Rect area(ninth % 3 * kThird, ninth / 3 * kThird, kThird, kThird);
    if (cv::mean(cells(area))[0] < kEnough) gaps.emplace_back(kNames[ninth]);
  }
  return gaps;
}

}  // namespace driftless
