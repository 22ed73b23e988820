#pragma once

#include <string_view>
#include <vector>

#include "base/frame_view.h"
#include "calibration/detection/board_view.h"

namespace driftless {

// The parts of a picture that lay within the board's corners in some view. Elsewhere the distortion is a guess.
class PictureCoverage {
 public:
  PictureCoverage(const std::vector<BoardView>& views, ImageSize size);

  bool Covers(int x, int y) const { return cells_[y * kCells / size_.height * kCells + x * kCells / size_.width] != 0; }
  double Share() const;
  // The ninths of the picture that the board hardly entered, such as "top left".
  std::vector<std::string_view> Gaps() const;

 private:
  static constexpr int kCells = 384;  // Along each side.

  ImageSize size_;
  std::vector<std::uint8_t> cells_;
};

}  // namespace driftless
