#include "drivers/net/backlog.h"

#include <gtest/gtest.h>

namespace driftless {
namespace {

std::shared_ptr<const std::string> Shared(std::string bytes) { return std::make_shared<std::string>(std::move(bytes)); }

TEST(BacklogTest, FinishesABegunPoseAndDropsTheRestWhenFull) {
  Backlog backlog;
  backlog.Add(Shared("abc"), {});
  EXPECT_FALSE(backlog.Take(1));
  backlog.Add(Shared(std::string(Backlog::kMostBytes - 2, 'x')), {});
  EXPECT_EQ(backlog.DropIfOverdue({}), 0);
  backlog.Add(Shared("y"), {});
  EXPECT_EQ(backlog.DropIfOverdue({}), 2);
  backlog.Add(Shared("z"), {});
  EXPECT_EQ(backlog.DropIfOverdue({}), 0);
  EXPECT_EQ(backlog.Next(), "bc");
  EXPECT_TRUE(backlog.Take(2));
  EXPECT_EQ(backlog.Next(), "z");
}

TEST(BacklogTest, DropsStalePoses) {
  Backlog backlog;
  backlog.Add(Shared("a"), {});
  EXPECT_EQ(backlog.DropIfOverdue(ServerTime(Backlog::kLongestWait)), 0);
  EXPECT_EQ(backlog.DropIfOverdue(ServerTime(2 * Backlog::kLongestWait)), 1);
  EXPECT_EQ(backlog.size(), 0);
}

}  // namespace
}  // namespace driftless
