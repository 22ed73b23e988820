#include "tracking/segmentation/background_segmenter.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace driftless {
namespace {

void FindEdges(Frame& background, const cv::Rect& box, std::vector<std::uint8_t>& edges) {
  const ImageSize size = background.view().size();
  const cv::Mat luma(size.height, size.width, CV_8U, background.plane(0).data());
  const cv::Mat all_edges(size.height, size.width, CV_8U, edges.data());
  cv::morphologyEx(luma(box), all_edges(box), cv::MORPH_GRADIENT, cv::Mat());
}

}  // namespace

BackgroundSegmenter::BackgroundSegmenter(Frame background, std::size_t actor_count)
    : background_(std::move(background)),
      edges_(background_.plane(0).size()),
      actor_count_(actor_count),
      changes_(background_.view().size()) {
  const ImageSize size = background_.view().size();
  FindEdges(background_, {0, 0, size.width, size.height}, edges_);
  actors_.reserve(actor_count);
}

void BackgroundSegmenter::SetFrame(const FrameView& frame) {
  frame_ = frame;
  lighting_.Measure(frame, background_.view());
  if (changes_.WantsFrameAt(frame.time)) {
    Segment(changes_.window(), differences_);
    Adopt(changes_.Find(differences_, frame, background_.view(), lighting_, {actors_, actors_.size() >= actor_count_}));
  }
  actors_.clear();
}

void BackgroundSegmenter::Protect(const Window& actor) {
  if (!actor.empty()) actors_.push_back(actor);
}

void BackgroundSegmenter::Adopt(const Mask& changed) {
  const int step = changed.window.step;
  const auto cells = changed.cells.begin(), end = changed.cells.end();
  cv::Rect touched;
  for (auto at = cells; (at = std::find(at, end, 1)) != end; ++at) {
    const int cell = static_cast<int>(at - cells);
    const cv::Rect box(cell % changed.window.width * step, cell / changed.window.width * step, step, step);
    const Light light = lighting_.At(box.x + step / 2.0F, box.y + step / 2.0F);
    for (int plane = 0; plane < 3; ++plane) {
      const PlaneView& seen = frame_.planes[plane];
      const int by = plane == 0 ? 1 : 2;
      for (int y = box.y / by; y < box.br().y / by; ++y) {
        for (int x = box.x / by; x < box.br().x / by; ++x) {
          background_.plane(plane)[y * seen.size.width + x] =
              light.Undo(plane, seen.row(y)[x], frame_.encoding.black_level());
        }
      }
    }
    touched |= box;
  }
  if (!touched.empty()) FindEdges(background_, touched, edges_);
}

void BackgroundSegmenter::ClassifyRow(const Window& window, int row, CellRow& is_actor) const {
  YuvRow seen;
  StageRow stage;
  SampleRow(frame_, window, row, seen);
  SampleRow(background_.view(), window, row, stage.colors);
  SampleRow(PlaneView{edges_.data(), frame_.size().width, frame_.size()}, window, row, stage.edges);
  for (int run = 0; run * kCellsPerLight < window.width + kCellsPerLight; ++run) {
    stage.lights[run] =
        lighting_.At(window.left + run * kCellsPerLight * window.step, window.top + (row + 0.5F) * window.step);
  }
  DiffersFromBackground(window.width, seen, stage, frame_.encoding, lighting_.tolerances(), is_actor);
}

}  // namespace driftless
