#include "tracking/perception/segmentation/background.h"

#include <algorithm>
#include <bit>

#include "tracking/chamfer/shot.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {
namespace {

// The range of the levels among the 3 x 3 pixels around each of a row's, from `first` to `last`.
void FindEdges(const PlaneView& luma, int y, int first, int last, std::uint8_t* __restrict edges) {
  const std::array rows = {luma.row(std::max(y - 1, 0)), luma.row(y), luma.row(std::min(y + 1, luma.size.height - 1))};
  const auto range = [&](int left, int x, int right) {
    std::uint8_t least = 255, most = 0;
    for (const std::uint8_t* row : rows) {
      least = std::min(std::min(least, row[left]), std::min(row[x], row[right]));
      most = std::max(std::max(most, row[left]), std::max(row[x], row[right]));
    }
    return static_cast<std::uint8_t>(most - least);
  };
  for (int x = first + 1; x < last; ++x) edges[x] = range(x - 1, x, x + 1);
  for (const int x : {first, last}) edges[x] = range(std::max(x - 1, 0), x, std::min(x + 1, luma.size.width - 1));
}

}  // namespace

Background::Background(Frame picture, bool is_seen)
    : picture_(std::move(picture)), edges_(picture_.plane(0).size()), unseen_(edges_.size(), is_seen ? 0 : 1) {
  const auto [width, height] = view().size();
  for (int step = 1; step <= std::min(width, height); step *= 2) {
    StageCells& cells = cells_.emplace_back(StageCells{width / step, height / step});
    cells.levels.reserve(StageCells::kPlanes * cells.PlaneBytes() + StageCells::kSpareBytes);
  }
  Refresh({Eigen::Vector2i::Zero(), Eigen::Vector2i(width - 1, height - 1)});
}

const StageCells& Background::CellsOf(int step) const {
  StageCells& cells = cells_[std::countr_zero(static_cast<unsigned>(step))];
  if (cells.levels.empty()) Sample({0, 0, cells.width, cells.height, step}, cells);
  return cells;
}

void Background::Sample(const Window& window, StageCells& cells) const {
  const int width = view().size().width;
  SampleStage(CutoutOf(view(), window), {edges_.data(), width}, {unseen_.data(), width}, cells);
}

std::uint8_t* Background::Row(int plane, int y) { return &picture_.plane(plane)[y * view().planes[plane].stride]; }

void Background::Refresh(const Eigen::AlignedBox2i& box) {
  const FrameView picture = view();
  const int width = picture.size().width;
  for (int y = box.min().y(); y <= box.max().y(); ++y)
    FindEdges(picture.planes[0], y, box.min().x(), box.max().x(), &edges_[y * width]);

  int step = 1;
  for (StageCells& cells : cells_) {
    const Eigen::Vector2i corner = box.min() / std::max(step, 2) * std::max(step, 2);
    const Window window{corner.x(), corner.y(), std::min(box.max().x() / step + 1, cells.width) - corner.x() / step,
                        std::min(box.max().y() / step + 1, cells.height) - corner.y() / step, step};
    if (!window.empty() && !cells.levels.empty()) Sample(window, cells);
    step *= 2;
  }
}

}  // namespace driftless
