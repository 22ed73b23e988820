#include "server/offline/overlay.h"

#include <opencv2/imgproc.hpp>

#include "tracking/chamfer/outline_fitter.h"

namespace driftless {
namespace {

constexpr std::array<Rgb, 4> kActorColors = {{{255, 230, 0}, {0, 230, 255}, {255, 70, 220}, {255, 130, 0}}};
constexpr int kFractionBits = 4;

void Draw(const std::vector<std::array<Eigen::Vector2d, 2>>& segments, Rgb color, Frame& picture) {
  const FrameView view = picture.view();
  const std::array<std::uint8_t, 3> levels = ToYuv(color, view.encoding);
  const int luma_thickness = std::max(1, std::max(view.size().width, view.size().height) / 1200);
  for (int plane = 0; plane < 3; ++plane) {
    const ImageSize size = view.planes[plane].size;
    cv::Mat pixels(size.height, size.width, CV_8U, picture.plane(plane).data());
    const int subsampling = plane == 0 ? 1 : 2;
    const auto fixed_point = [&](const Eigen::Vector2d& pixel) {
      const Eigen::Array2d at = ((pixel.array() + 0.5) / subsampling - 0.5) * (1 << kFractionBits);
      return cv::Point(cvRound(at.x()), cvRound(at.y()));
    };
    for (const auto& [from, to] : segments) {
      cv::line(pixels, fixed_point(from), fixed_point(to), levels[plane], std::max(1, luma_thickness / subsampling),
               cv::LINE_AA, kFractionBits);
    }
  }
}

}  // namespace

void WriteOverlay(Footage& footage, std::span<const SolvedActor> actors, const BackendMaker& make_backend,
                  VideoWriter& writer) {
  std::vector<OutlineFitter> renderers;
  for (const SolvedActor& actor : actors)
    renderers.emplace_back(footage.camera(), actor.performance->body(), make_backend());

  PosedBody posed;
  footage.Stream("Drawing the overlay", [&](const FrameView& frame) {
    Frame picture(frame);
    for (std::size_t index = 0; index < actors.size(); ++index) {
      const SolvedActor& actor = actors[index];
      const SuitTime time = actor.offset.ToSuit(frame.time);
      if (!actor.performance->Covers(time)) continue;
      actor.performance->PoseAt(time, posed);
      Draw(renderers[index].Outline(posed, actor.performance->PlacementAt(time, actor.path)),
           kActorColors[index % kActorColors.size()], picture);
    }
    writer.Write(picture.view());
    return true;
  });
  writer.Finish();
}

}  // namespace driftless
