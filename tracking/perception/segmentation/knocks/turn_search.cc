#include "tracking/perception/segmentation/knocks/turn_search.h"

#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"

namespace driftless {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

constexpr int kReducedSide = 320;
constexpr double kReachRad = 0.21;
constexpr double kAgreementPx = 1.5;

struct Match {
  Vector3d calibrated, turned;
};

cv::Mat Reduce(const PlaneView& luma, ImageSize size) {
  cv::Mat reduced;
  cv::resize(AsMat(luma), reduced, {size.width, size.height}, 0, 0, cv::INTER_AREA);
  return reduced;
}

Landmarks ReducedLandmarks(const Camera& camera, const PlaneView& luma) {
  const int by = std::max(std::max(camera.size.width, camera.size.height) / kReducedSide, 1);
  const Camera reduced = camera.ScaledTo({camera.size.width / by, camera.size.height / by}).value_or(camera);
  return {reduced, AsPlane(Reduce(luma, reduced.size))};
}

// Where each landmark correlates best.
std::vector<Match> FindMatches(const Landmarks& landmarks, const cv::Mat& picture) {
  constexpr int kSearchedSide = Landmarks::kSide;
  const int reach = static_cast<int>(kReachRad * landmarks.camera().fx);
  cv::Mat levels, scores;
  picture.convertTo(levels, CV_32F, 1, -128);
  std::vector<Match> matches;
  for (const Landmarks::Landmark& mark : landmarks.all()) {
    const cv::Rect area = cv::Rect(mark.corner.x() - reach, mark.corner.y() - reach, 2 * reach + kSearchedSide,
                                   2 * reach + kSearchedSide) &
                          cv::Rect({}, picture.size());
    Landmarks::Patch look = mark.look;
    cv::matchTemplate(levels(area), cv::Mat(kSearchedSide, kSearchedSide, CV_32F, look.data()), scores,
                      cv::TM_CCOEFF_NORMED);
    cv::Point best;
    cv::minMaxLoc(scores, nullptr, nullptr, nullptr, &best);
    const Eigen::Vector2d middle = Eigen::Array2d(area.x + best.x, area.y + best.y) + (kSearchedSide - 1) / 2.0;
    matches.push_back({mark.ray, landmarks.camera().Unproject(middle).normalized()});
  }
  return matches;
}

Eigen::Matrix3d AxesOf(const Vector3d& a, const Vector3d& b) {
  Eigen::Matrix3d axes;
  axes << (a + b).normalized(), (a - b).normalized(), (a + b).cross(a - b).normalized();
  return axes;
}

// Any two matches give a turn. This is the one that most others agree with.
Quaterniond Consensus(const std::vector<Match>& matches, double tolerance_rad) {
  Quaterniond best = Quaterniond::Identity();
  double best_score = 0;
  for (auto a = matches.begin(); a != matches.end(); ++a) {
    for (auto b = matches.begin(); b != a; ++b) {
      const double apart = (a->calibrated - b->calibrated).norm();
      if (apart < 10 * tolerance_rad || std::abs((a->turned - b->turned).norm() - apart) > tolerance_rad) continue;
      const Eigen::Matrix3d turn = AxesOf(a->turned, b->turned) * AxesOf(a->calibrated, b->calibrated).transpose();
      double score = 0;
      for (const Match& match : matches)
        score += std::max(tolerance_rad * tolerance_rad - (turn * match.calibrated - match.turned).squaredNorm(), 0.0);
      if (score <= best_score) continue;
      best = turn;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

TurnSearch::TurnSearch(const Camera& camera, const PlaneView& luma) : landmarks_(ReducedLandmarks(camera, luma)) {}

Quaterniond TurnSearch::Find(const PlaneView& luma) const {
  const cv::Mat reduced = Reduce(luma, landmarks_.camera().size);
  const Quaterniond rough = Consensus(FindMatches(landmarks_, reduced), kAgreementPx / landmarks_.camera().fx);
  return landmarks_.Refine(AsPlane(reduced), rough).turned_from_calibrated;
}

}  // namespace driftless
