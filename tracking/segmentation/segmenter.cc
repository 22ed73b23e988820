#include "tracking/segmentation/segmenter.h"

#include <algorithm>

namespace driftless {

void Segmenter::Segment(const Window& window, Mask& mask) const {
  mask.window = window;
  mask.cells.resize(static_cast<std::size_t>(window.width) * window.height);
  if (mask.cells.empty()) return;

  std::array<CellRow, 3> rows{};
  CellRow cleaned;
  ClassifyRow(window, 0, rows[0]);
  for (int row = 0; row < window.height; ++row) {
    const int above = std::max(row - 1, 0);
    const int below = std::min(row + 1, window.height - 1);
    if (below > row) ClassifyRow(window, below, rows[below % 3]);
    MajorityOfNine(window.width, rows[above % 3], rows[row % 3], rows[below % 3], cleaned);
    std::copy_n(cleaned.begin(), window.width, mask.cells.begin() + row * window.width);
  }
}

}  // namespace driftless
