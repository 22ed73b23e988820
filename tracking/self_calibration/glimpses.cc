#include "tracking/self_calibration/glimpses.h"

#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"

namespace driftless {
namespace {

constexpr std::size_t kMostGlimpses = 200;
constexpr int kMostWithEdges = 6;
constexpr double kOtherWayRad = 0.1;
constexpr double kLongestSidePx = 1280;
constexpr double kShortestEdgeShare = 0.012;  // Of the longer side.
constexpr std::size_t kMostEdges = 600;

double LengthOf(const Edge& edge) { return (edge[1] - edge[0]).norm(); }

std::vector<Edge> FindEdges(const PlaneView& luma, const std::deque<Person>& people) {
  const int side = std::max(luma.size.width, luma.size.height);
  std::vector<cv::Vec4f> lines;
  cv::createLineSegmentDetector(cv::LSD_REFINE_STD, 0.8 * std::min(kLongestSidePx / side, 1.0))
      ->detect(AsMat(luma), lines);
  std::vector<Edge> edges;
  for (const cv::Vec4f& line : lines) {
    const Edge edge = {{{line[0], line[1]}, {line[2], line[3]}}};
    // Legs are nearly upright, but only nearly.
    const auto is_on = [&](const Person& person) {
      return std::ranges::any_of(person.keypoints, [&](const Keypoint& joint) {
        return (joint.pixel - (edge[0] + edge[1]) / 2).norm() < 0.2 * person.best_crop.up.norm();
      });
    };
    if (LengthOf(edge) > kShortestEdgeShare * side && std::ranges::none_of(people, is_on)) edges.push_back(edge);
  }
  std::ranges::stable_sort(edges, std::greater(), LengthOf);
  edges.resize(std::min(edges.size(), kMostEdges));
  return edges;
}

bool WantsEdges(const CameraMove& move, std::span<const Glimpse> glimpses) {
  int count = 0;
  for (const Glimpse& other : glimpses) {
    if (other.edges.empty()) continue;
    const double apart_rad =
        other.move.moved_from_calibrated.rotation.angularDistance(move.moved_from_calibrated.rotation);
    if (++count == kMostWithEdges || apart_rad < kOtherWayRad) return false;
  }
  // A blank room stays blank.
  return count > 0 || glimpses.size() < kMostWithEdges;
}

}  // namespace

bool AddGlimpse(const Perception& perception, bool with_edges, std::vector<Glimpse>& glimpses) {
  if (glimpses.size() == kMostGlimpses) return false;
  if (perception.finder().seen().empty() || perception.move().is_lost) return true;
  Glimpse glimpse{perception.frame().time, perception.finder().seen(), perception.move()};
  for (Person& person : glimpse.people) person.mask.levels = std::vector<std::uint8_t>();
  if (glimpses.empty() || glimpses.back().move.time != glimpse.move.time)
    glimpse.sights.assign(perception.sights().begin(), perception.sights().end());
  if (with_edges && WantsEdges(glimpse.move, glimpses))
    glimpse.edges = FindEdges(perception.frame().planes[0], glimpse.people);
  glimpses.push_back(std::move(glimpse));
  return true;
}

}  // namespace driftless
