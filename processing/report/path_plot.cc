#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "processing/report/markup.h"
#include "processing/report/plots.h"

namespace driftless::report {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

constexpr int kMapWidth = 560, kHeight = 440;
constexpr int kMapLeft = 44, kBottom = 22, kPadding = 36;
constexpr int kMostPoints = 3000;
constexpr double kLeastExtentM = 3;
constexpr double kLeastGridPx = 34;
constexpr double kCameraPx = 26;

Vector2d OnFloor(const Vector3d& point) { return {point.x(), point.z()}; }

// The stage from above: X to the right and Z down.
class Map {
 public:
  explicit Map(const Eigen::AlignedBox2d& shown)
      : centre_(shown.center()),
        px_per_m_(((kArea.array() - 2 * kPadding) / shown.sizes().array().max(kLeastExtentM)).minCoeff()) {}

  Vector2d PixelOf(const Vector2d& on_floor) const {
    return Vector2d(kMapLeft, 0) + kArea / 2 + px_per_m_ * (on_floor - centre_);
  }

  std::string Grid() const {
    const double step_m = RoundStep(std::max(1.0, kLeastGridPx / px_per_m_));
    std::string svg;
    for (const int axis : {0, 1}) {
      const double first = std::ceil((centre_[axis] - kArea[axis] / 2 / px_per_m_) / step_m);
      for (int line = 0; line * kLeastGridPx < kArea[axis]; ++line) {
        const double metres = (first + line) * step_m + 0.0;  // The sum turns -0 into 0.
        const double at = PixelOf({metres, metres})[axis];
        if (at > (axis == 0 ? kMapWidth : kArea.y()) - 8) break;
        if (at < 8) continue;
        const char* style = metres == 0 ? "axis" : "grid";
        const std::string label = fmt::format("{:g} m", metres);
        svg += axis == 0 ? Line(at, 0, at, kArea.y(), style) + Text(at, kHeight - 10, "middle", label)
                         : Line(kMapLeft, at, kMapWidth, at, style) + Text(kMapLeft - 6, at, "end", label);
      }
    }
    return svg + Path(fmt::format("M{} .5H{}.5V{}H{}z", kMapLeft, kMapWidth - 1, kArea.y(), kMapLeft), "grid");
  }

  // Through the points from `first` to before `end` that `is_drawn`.
  std::string Trace(int first, int end, const std::function<Vector3d(int)>& point,
                    const std::function<bool(int)>& is_drawn, std::string_view style) const {
    const int stride = 1 + (end - first) / kMostPoints;
    std::string steps;
    bool pen_is_down = false;
    for (int index = first; index < end + stride - 1; index += stride) {
      const int at = std::min(index, end - 1);
      const Vector2d pixel = PixelOf(OnFloor(point(at)));
      if (is_drawn(at)) steps += fmt::format("{}{:.1f} {:.1f}", pen_is_down ? 'L' : 'M', pixel.x(), pixel.y());
      pen_is_down = is_drawn(at);
    }
    return Path(steps, style);
  }

  std::string Mark(const Vector3d& point, std::string_view style, std::string_view label, int label_below_px) const {
    const Vector2d pixel = PixelOf(OnFloor(point));
    return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4.5' class='{}'/>\n", pixel.x(), pixel.y(), style) +
           Text(pixel.x(), pixel.y() + label_below_px, "middle halo", label);
  }

 private:
  static inline const Vector2d kArea{kMapWidth - kMapLeft, kHeight - kBottom};

  Vector2d centre_;
  double px_per_m_;
};

// A wedge as wide as the view.
std::string CameraMark(const Camera& camera, const std::string& name, const Map& map) {
  const Vector2d apex = map.PixelOf(OnFloor(camera.PositionOnStage()));
  const Vector2d ahead = OnFloor(camera.camera_from_stage.rotation.conjugate() * Vector3d::UnitZ()).normalized();
  const double half_view_rad = std::atan(camera.size.width / (2 * camera.fx));
  std::string steps = fmt::format("M{:.1f} {:.1f}", apex.x(), apex.y());
  for (const double turn_rad : {-half_view_rad, half_view_rad}) {
    const Vector2d corner = apex + kCameraPx * (Eigen::Rotation2Dd(turn_rad) * ahead);
    steps += fmt::format("L{:.1f} {:.1f}", corner.x(), corner.y());
  }
  return Path(steps + 'z', "view") + map.Mark(camera.PositionOnStage(), "camera", name, ahead.y() < 0 ? 15 : -15);
}

}  // namespace

std::string PathPlot(const ActorStory& story) {
  const int count = static_cast<int>(story.records.size());
  const auto fused = [&](int index) { return story.records[index].root; };
  const auto suit = [&](int index) { return story.suit_path[index]; };
  const auto is_placed = [&](int index) { return story.records[index].status.state != TrackingState::kSearching; };
  const auto is_doubted = [&](int index) { return is_placed(index) && story.distrusted[index]; };

  Eigen::AlignedBox2d shown;
  const std::vector<CameraPath>& cameras = story.actor.cameras;
  for (const CameraPath& path : cameras) shown.extend(OnFloor(path.camera.PositionOnStage()));
  for (int index = 0; index < count; ++index) {
    if (is_placed(index)) shown.extend(OnFloor(fused(index))).extend(OnFloor(suit(index)));
  }
  const Map map(shown);
  std::string camera_marks;
  for (std::size_t index = 0; index < cameras.size(); ++index)
    camera_marks +=
        CameraMark(cameras[index].camera, cameras.size() > 1 ? fmt::format("camera {}", index + 1) : "camera", map);
  const int start_below_px = fused(story.start).z() > fused(count - 1).z() ? 15 : -15;
  return Svg(kMapWidth, kHeight, "The paths from above",
             map.Grid() + map.Trace(0, count, fused, is_doubted, "doubted") +
                 map.Trace(0, count, suit, is_placed, "suit") + map.Trace(0, count, fused, is_placed, "fused") +
                 camera_marks + map.Mark(fused(story.start), "start", "start", start_below_px) +
                 map.Mark(fused(count - 1), "finish", "end", -start_below_px));
}

}  // namespace driftless::report
