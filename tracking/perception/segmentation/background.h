#pragma once

#include <Eigen/Geometry>

#include "base/frame_view.h"
#include "tracking/chamfer/shot.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// A picture of the empty stage, also sampled into cells of each size that is asked for, so that no frame has to do that
// again.
class Background {
 public:
  // Of a picture that is not `seen`, no pixel is known to show the stage.
  Background(Frame picture, bool is_seen);

  FrameView view() const { return picture_.view(); }
  // The step is a power of two, and no larger than the picture.
  const StageCells& CellsOf(int step) const;

  // After changing pixels, refresh a box that holds them. Neither allocates.
  std::uint8_t* Row(int plane, int y);
  std::uint8_t* UnseenRow(int y) { return &unseen_[y * view().size().width]; }
  void Refresh(const Eigen::AlignedBox2i& box);

 private:
  void Sample(const Window& window, StageCells& cells) const;

  Frame picture_;
  std::vector<std::uint8_t> edges_, unseen_;
  mutable std::vector<StageCells> cells_;
};

}  // namespace driftless
