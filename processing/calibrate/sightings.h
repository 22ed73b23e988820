#pragma once

#include <optional>
#include <string>
#include <vector>

#include "calibration/detection/board_finder.h"

namespace driftless {

// What the pictures of one camera have shown of a board.
class Sightings {
 public:
  Sightings(Board board, bool heeds_reflections) : board_(std::move(board)), finder_(board_, heeds_reflections) {}

  // Before the frames of each file or camera. Throws InputError if their size is not that of the earlier ones.
  void BeginSource(const std::string& name, ImageSize size);
  // Returns whether the board is in it.
  bool Add(const FrameView& frame);

  // Throws InputError if there is no view, and names the board that the pictures show instead, if any.
  void RequireBoard() const;

  const Board& board() const { return board_; }
  const std::string& name() const { return first_name_; }  // Of the first source.
  ImageSize size() const { return size_; }
  int picture_count() const { return picture_count_; }
  const std::vector<BoardView>& views() const { return views_; }
  // A picture of the board where it stayed longest, the right way round.
  Frame TypicalPicture() const;

 private:
  void KeepMiss(const FrameView& frame);
  std::optional<std::string> DescribeOtherBoard() const;

  Board board_;
  BoardFinder finder_;
  std::string first_name_;
  int source_count_ = 0;
  ImageSize size_;
  int picture_count_ = 0;
  std::vector<BoardView> views_;
  std::optional<Frame> typical_;
  bool is_typical_mirrored_ = false;
  std::ptrdiff_t typical_company_ = 0;
  std::vector<Frame> misses_;  // A few, evenly spread.
  int miss_stride_ = 1;
};

}  // namespace driftless
