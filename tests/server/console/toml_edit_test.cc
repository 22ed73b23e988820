#include "server/console/setup/toml_edit.h"

#include <gmock/gmock.h>

#include <random>

namespace driftless::console {
namespace {

constexpr const char* kWritten =
    "# Stage B\n[camera]\nsource = 'é.mp4'   # Théâtre\ndelay = 0.1 # Measured\n\n"
    "[[suit]] # Left\nprotocol = 'vmc'\n\n# Hired\n[[suit]]\nprotocol = 'xsens' # Right\n";

std::optional<std::string> Patched(const std::string& text, const char* patch) {
  Json wanted = TomlAsJson(text, "");
  wanted.merge_patch(Json::parse(patch));
  return EditToml(text, wanted);
}

TEST(TomlEdit, ChangesOnlyTheLinesThatDiffer) {
  EXPECT_EQ(Patched(kWritten, R"({"camera": {"source": "b.mp4", "delay": null, "loop": true},
                                  "suit": [{"protocol": "xsens"}], "record": {"pre_roll": 1}})"),
            "# Stage B\n[camera]\nsource = \"b.mp4\"   # Théâtre\nloop = true\n\n"
            "\n# Hired\n[[suit]]\nprotocol = 'xsens' # Right\n\n[record]\npre_roll = 1\n");
}

TEST(TomlEdit, KeepsWindowsLineEndsAndAByteOrderMark) {
  EXPECT_EQ(Patched("\ufeff[record]\r\npre_roll = 1 # s\r\n", R"({"record": {"pre_roll": 2, "folder": "a"}})"),
            "\ufeff[record]\r\npre_roll = 2 # s\r\nfolder = \"a\"\r\n");
  EXPECT_EQ(Patched("[record]\npre_roll = 1", R"({"record": {"folder": "a"}})"),
            "[record]\npre_roll = 1\nfolder = \"a\"\n");
}

TEST(TomlEdit, EndsALastLineAsTheOthers) {
  EXPECT_EQ(Patched("[record]\r\npre_roll = 1", R"({"record": {"pre_roll": 2}})"), "[record]\r\npre_roll = 2\r\n");
}

TEST(TomlEdit, RemovesATableWithItsComment) {
  EXPECT_EQ(Patched("# Stage\n\n# Left\n[[suit]]\na = 1\n# Right\n[[suit]]\na = 2\n", R"({"suit": [{"a": 2}]})"),
            "# Stage\n\n# Right\n[[suit]]\na = 2\n");
}

TEST(TomlEdit, AnyRunOfChangesReadsBackAndKeepsTheHeading) {
  std::mt19937 random(7);
  const std::array<std::string, 12> pieces = {"a", "é", "\"", "'", "\\", "\n", "#", "]", "=", "\x7f", "😀", " "};
  const auto some_text = [&] {
    std::string text;
    while (random() % 4 != 0) text += pieces[random() % pieces.size()];
    return text;
  };
  std::string text = kWritten;
  Json wanted = TomlAsJson(text, "");
  for (int step = 0; step < 300; ++step) {
    const std::array<Json, 4> values = {some_text(), random() % 100 / 8.0, true, Json{{some_text(), some_text()}}};
    Json& suits = wanted["suit"];
    Json& table = random() % 3 == 0 ? wanted["camera"] : suits[random() % suits.size()];
    const std::string key(1, static_cast<char>('a' + random() % 4));
    table[key] = values[random() % values.size()];
    if (random() % 3 == 0) table.erase(key);
    if (random() % 5 == 0) suits.insert(suits.begin() + random() % suits.size(), Json{{"name", some_text()}});
    if (random() % 4 == 0 && suits.size() > 1) suits.erase(random() % suits.size());

    ASSERT_EQ(TomlAsJson(JsonAsToml(wanted), ""), wanted);
    const std::optional<std::string> edited = EditToml(text, wanted);
    ASSERT_TRUE(edited) << text << wanted;
    text = *edited;
  }
  EXPECT_EQ(TomlAsJson(text, ""), wanted);
  EXPECT_THAT(text, testing::StartsWith("# Stage B\n[camera]\nsource = 'é.mp4'   # Théâtre\n"));
}

}  // namespace
}  // namespace driftless::console
