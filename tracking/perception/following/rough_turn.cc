#include "tracking/perception/following/rough_turn.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "calibration/opencv_views.h"

namespace driftless {
namespace {

using Eigen::Quaterniond;

constexpr int kReducedSide = 320;
constexpr int kMostCorners = 48, kFewestAgreeing = 8;
constexpr double kToleranceInCells = 1;
constexpr double kLeastAgreeingShare = 0.35;

struct RayPair {
  Eigen::Vector3d earlier, now;
};

Eigen::Matrix3d AxesOf(const Eigen::Vector3d& a, const Eigen::Vector3d& b) {
  Eigen::Matrix3d axes;
  axes << (a + b).normalized(), (a - b).normalized(), (a + b).cross(a - b).normalized();
  return axes;
}

// Any two pairs give a turn. This is the one that most others agree with, and how many do.
std::pair<Quaterniond, int> Consensus(const std::vector<RayPair>& pairs, double tolerance_rad) {
  std::pair best(Quaterniond::Identity(), 0);
  double best_score = 0;
  for (auto a = pairs.begin(); a != pairs.end(); ++a) {
    for (auto b = pairs.begin(); b != a; ++b) {
      const double apart = (a->earlier - b->earlier).norm();
      if (apart < 30 * tolerance_rad || std::abs((a->now - b->now).norm() - apart) > tolerance_rad) continue;
      const Eigen::Matrix3d turn = AxesOf(a->now, b->now) * AxesOf(a->earlier, b->earlier).transpose();
      double score = 0;
      int count = 0;
      for (const RayPair& pair : pairs) {
        const double closeness = tolerance_rad - (turn * pair.earlier - pair.now).norm();
        score += std::max(closeness, 0.0);
        count += closeness > 0 ? 1 : 0;
      }
      if (score <= best_score) continue;
      best = {Quaterniond(turn), count};
      best_score = score;
    }
  }
  return best;
}

}  // namespace

Thumbnail::Thumbnail(const PlaneView& luma)
    : reduction_(std::clamp(std::max(luma.size.width, luma.size.height) / kReducedSide, 1,
                            std::min(luma.size.width, luma.size.height))) {
  size_ = {luma.size.width / reduction_, luma.size.height / reduction_};
  levels_.resize(static_cast<std::size_t>(size_.width) * size_.height);
  cv::Mat levels = AsMat(view());
  // Four pixels of each quarter of a cell, as the mean of them all takes far longer.
  cv::Mat quarters;
  cv::resize(AsMat(luma)({{}, levels.size() * reduction_}), quarters, levels.size() * 2, 0, 0, cv::INTER_LINEAR);
  cv::resize(quarters, levels, levels.size(), 0, 0, cv::INTER_AREA);
  cv::Scalar mean, deviation;
  cv::meanStdDev(levels, mean, deviation);
  const double gain = 40 / std::max(deviation[0], 4.0);
  levels.convertTo(levels, -1, gain, 128 - gain * mean[0]);
}

std::optional<Quaterniond> Thumbnail::TurnSince(const Thumbnail& earlier, const Camera& camera) const {
  std::vector<cv::Point2f> from, to;
  cv::goodFeaturesToTrack(AsMat(earlier.view()), from, kMostCorners, 0.002, kReducedSide / 16.0);
  if (from.empty()) return std::nullopt;
  std::vector<std::uint8_t> is_found;
  cv::calcOpticalFlowPyrLK(AsMat(earlier.view()), AsMat(view()), from, to, is_found, cv::noArray(), {15, 15}, 3);
  const auto ray_at = [&](const cv::Point2f& cell) -> Eigen::Vector3d {
    return camera.Unproject((Eigen::Array2d(cell.x, cell.y) + 0.5) * reduction_ - 0.5).normalized();
  };
  std::vector<RayPair> pairs;
  for (std::size_t index = 0; index < from.size(); ++index) {
    if (is_found[index] != 0) pairs.push_back({ray_at(from[index]), ray_at(to[index])});
  }
  const auto [turn, count] = Consensus(pairs, kToleranceInCells * reduction_ / camera.fx);
  return count >= std::max<double>(kFewestAgreeing, kLeastAgreeingShare * pairs.size()) ? std::optional(turn)
                                                                                        : std::nullopt;
}

}  // namespace driftless
