#pragma once

#include <optional>

#include "tracking/perception/segmentation/background.h"
#include "tracking/perception/segmentation/lighting.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// The stage without people, as far as it has been seen. It is filled in, and mended where the stage has changed, from
// frames in which it is known where the people are.
class LearntStage {
 public:
  // `picture` has the frames' format. If it is not `given`, it is any frame, and none of it is believed.
  LearntStage(Frame picture, bool is_given);

  // The frame's pixels must stay valid until the next. Times may start again.
  void SetFrame(const FrameView& frame);
  // Tells what is unlike the stage. The window is not empty, and the result is valid until the next frame.
  Shot ShotOf(const Window& window) const;

  // The cells in which it learns.
  const Window& window() const { return differences_.window; }
  bool WantsLesson() const;
  // `people` covers window(), and is non-zero wherever somebody may be. A frame that shows nobody only fills in, as it
  // may be of a covered lens. A picture that was not given is dropped once the frames are plainly of another scene.
  void Learn(const Mask& people, bool shows_somebody);

 private:
  using CellColor = std::array<std::uint8_t, 3>;
  struct Cell {
    CellColor color{};         // Under the background's light.
    std::uint8_t lessons = 0;  // In which it has differed with that colour.
    bool is_seen = false;
  };

  bool IsOutdated() const;
  CellColor ColorOf(int cell) const;
  void Adopt(int column, int row);
  void RefreshTiles();

  Background background_;
  bool is_given_;
  FrameView frame_;
  Lighting lighting_;
  std::optional<VideoTime> last_lesson_;
  int outdated_lessons_ = 0;  // In a row.
  Mask differences_;
  std::vector<Cell> cells_;
  int tiles_across_;
  std::vector<bool> is_tile_changed_;
};

}  // namespace driftless
