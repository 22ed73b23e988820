#include "calibration/print/seams.h"

#include <gtest/gtest.h>

#include <cmath>

namespace driftless::print {
namespace {

TEST(SeamsTest, CoverAnySpanWithTheFewestTilesAndNoSliver) {
  for (const double square : {5.0, 12.7, 35.0, 93.0, 186.0, 200.0, 1000.0}) {
    for (int squares = 3; squares <= 40; ++squares) {
      const Span span{-10.6, squares * square + 10.6, square};
      const std::vector<double> edges = PlaceSeams(span, 186);
      SCOPED_TRACE(testing::Message() << squares << " squares of " << square);
      ASSERT_EQ(edges.size() - 1, std::ceil((span.end - span.start) / 186));
      EXPECT_EQ(edges.front(), span.start);
      EXPECT_EQ(edges.back(), span.end);
      for (std::size_t index = 1; index < edges.size(); ++index) {
        EXPECT_LE(edges[index] - edges[index - 1], 186 + 1e-6);
        EXPECT_GE(edges[index] - edges[index - 1], 30);
      }
    }
  }
}

TEST(SeamsTest, MoveOffTheLinesBetweenSquares) {
  // Equal halves would meet on the middle line.
  const std::vector<double> edges = PlaceSeams({-10, 330, 80}, 200);
  ASSERT_EQ(edges.size(), 3);
  EXPECT_GE(std::abs(edges[1] - 160), 20);
}

}  // namespace
}  // namespace driftless::print
