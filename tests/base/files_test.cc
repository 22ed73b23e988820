#include "base/files.h"

#include <gtest/gtest.h>

namespace driftless {
namespace {

TEST(FileNameTest, KeepsOrdinaryNames) {
  for (const std::string name : {"Leap 2", "Zoë_左-v1.2", "console", "com"}) EXPECT_EQ(AsFileName(name), name);
}

TEST(FileNameTest, DefusesTheRest) {
  EXPECT_EQ(AsFileName("../../etc/x"), "_.._etc_x");
  EXPECT_EQ(AsFileName("C:\\a|b\n"), "C__a_b_");
  EXPECT_EQ(AsFileName(" -.rf. "), "rf");
  EXPECT_EQ(AsFileName(".."), "_");
  EXPECT_EQ(AsFileName(""), "_");
  EXPECT_EQ(AsFileName("Nul.txt"), "_Nul.txt");
  EXPECT_EQ(AsFileName("LPT1"), "_LPT1");
  EXPECT_EQ(AsFileName("a\xFF\xE2\x80\xAEz"), "a_z");  // NOLINT(misc-misleading-bidirectional): that is the test.
  EXPECT_EQ(AsFileName(std::string(99, 'a') + "ëë"), std::string(99, 'a'));
}

}  // namespace
}  // namespace driftless
