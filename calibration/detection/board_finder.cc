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
  static const std::vector<Look> kLooks = LooksAt({1, 2, 0.5});
  std::optional<BoardView> view = FindWith(kLooks[last_look_], picture, board_);
  const bool tries_all = misses_ % kLongestPause == 0 || std::has_single_bit(static_cast<unsigned>(misses_));
  for (std::size_t look = 0; look < kLooks.size() && tries_all && !view; ++look) {
    if (look != last_look_ && (view = FindWith(kLooks[look], picture, board_))) last_look_ = look;
  }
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
