#include <gtest/gtest.h>

#include <random>

#include "base/line_reader.h"

namespace driftless {
namespace {

TEST(Printable, EscapesWhatATerminalWouldObeyOrHide) {
  EXPECT_EQ(Printable(std::string("a\0\n\x1B\x7F", 5)), R"(a\x00\x0A\x1B\x7F)");
  // NOLINTNEXTLINE(misc-misleading-bidirectional): that is the test.
  EXPECT_EQ(Printable("\u0085\u009B\u061C\u200F\u2028\u2029\u202E\u2066\u2069"),
            R"(\u0085\u009B\u061C\u200F\u2028\u2029\u202E\u2066\u2069)");
  // A stray byte, a cut letter, an overlong line break and half a surrogate pair.
  EXPECT_EQ(Printable("\x9Bz\xE2\x80z\xC0\x8A\xED\xA0\x80\xE2"), R"(\x9Bz\xE2\x80z\xC0\x8A\xED\xA0\x80\xE2)");
}

TEST(Printable, KeepsEveryLanguage) {
  for (const std::string name : {"Zoë", "左手", "שרה", "👩\u200D🚀", R"(C:\a "b")"}) EXPECT_EQ(Printable(name), name);
  EXPECT_EQ(Quote(std::string(59, 'a') + "左"), '"' + std::string(59, 'a') + "...\"");
}

TEST(Printable, OnceIsEnough) {
  constexpr std::string_view kBytes = "a\\\n\xE2\x80\xAE\xC2\x9B\xF0\x9F\xFF";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text(random() % 9, ' ');
    for (char& byte : text) byte = kBytes[random() % kBytes.size()];
    const std::string printable = Printable(text);
    ASSERT_EQ(Printable(printable), printable);
    ASSERT_EQ(printable.find_first_of("\n\xFF"), std::string::npos);
  }
}

}  // namespace
}  // namespace driftless
