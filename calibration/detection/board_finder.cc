#include "calibration/detection/board_finder.h"

#include <bit>

#include "calibration/detection/corner_grid.h"
#include "calibration/detection/look.h"

namespace driftless {
namespace {

constexpr int kLongestPause = 16;
constexpr int kConvincingSupport = 6;

std::optional<BoardView> FindWith(const Look& look, const PlaneView& picture, Board board) {
  const RightedPicture righted(picture, look);
  // The whole family, so that markers past the last row give away a larger board.
  const std::vector<Marker> markers = righted.Detect(MarkerDictionary(board.dictionary).LargestOfFamily());
  std::optional<BoardView> best;
  int best_score = 0;
  for (const bool starts_with_marker : {false, true}) {
    if (starts_with_marker && board.rows % 2 != 0) break;
    board.starts_with_marker = starts_with_marker;
    const std::optional<MarkerLattice> lattice = FindLattice(markers, board);
    if (!lattice || lattice->largest_id() >= board.marker_count()) continue;
    BoardView view = MeasureCorners(righted.plane(), board, *lattice);
    view.appearance = {look.inverted, look.mirrored, starts_with_marker};
    view.has_twin = lattice->has_twin;
    const int score = lattice->support + static_cast<int>(view.corners.size());
    if (score <= best_score || !SpansBoard(view.corners)) continue;
    best = std::move(view);
    best_score = score;
  }
  return best;
}

struct Identified {
  Board board;
  int support = 0;
};

Identified BestLayout(const std::vector<Marker>& markers, Board board) {
  Identified best;
  for (const bool starts_with_marker : {false, true}) {
    board.starts_with_marker = starts_with_marker;
    for (board.columns = Board::kMinSquares; board.columns <= Board::kMaxSquares; ++board.columns) {
      const std::optional<MarkerLattice> lattice = FindLattice(markers, board);
      if (!lattice || lattice->support <= best.support) continue;
      board.rows = board.SquareOfMarker(lattice->largest_id()).row + 1;
      if (starts_with_marker) board.rows += board.rows % 2;
      board.marker_m = lattice->marker_share * board.square_m;
      if (board.rows <= Board::kMaxSquares) best = {board, lattice->support};
    }
  }
  return best;
}

}  // namespace

std::optional<BoardView> BoardFinder::Find(const PlaneView& picture) {
  // Larger for a distant board, smaller for a soft picture.
  static const std::vector<Look> looks = LooksAt({1, 2, 0.5});
  const Look last = looks[last_look_];
  std::optional<BoardView> view = FindWith(last, picture, board_);
  const bool tries_all = misses_ % kLongestPause == 0 || std::has_single_bit(static_cast<unsigned>(misses_));
  for (std::size_t index = 0; index < looks.size() && !view; ++index) {
    const bool is_likely = has_found_ ? looks[index].inverted == last.inverted && looks[index].mirrored == last.mirrored
                                      : looks[index].magnification == 1;
    if (looks[index] == last || (!tries_all && !is_likely)) continue;
    view = FindWith(looks[index], picture, board_);
    if (view) last_look_ = index;
  }
  if (view && heeds_reflections_) {
    Look flipped = looks[last_look_];
    flipped.mirrored = !flipped.mirrored;
    std::optional<BoardView> other = FindWith(flipped, picture, board_);
    if (other && ExtentPx(*other) > ExtentPx(*view)) view = std::move(other);
  }
  has_found_ = has_found_ || view;
  misses_ = view ? 0 : misses_ + 1;
  return view;
}

std::optional<Board> IdentifyBoard(const PlaneView& picture, const Board& expected) {
  Identified best;
  for (const Look& look : LooksAt({1})) {
    const RightedPicture righted(picture, look);
    for (const MarkerDictionary& family : MarkerDictionary::Families()) {
      Identified found = BestLayout(righted.Detect(family), expected);
      if (found.support <= best.support) continue;
      found.board.dictionary = family.SmallestOfFamilyWith(found.board.marker_count()).name();
      best = std::move(found);
    }
    if (best.support >= kConvincingSupport) return best.board;
  }
  return std::nullopt;
}

}  // namespace driftless
