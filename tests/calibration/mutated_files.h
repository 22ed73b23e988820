#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "base/error.h"
#include "calibration/camera_file.h"
#include "tests/support/files.h"

namespace driftless {

// Whatever is done to a camera file, it gives a usable camera or a line that names the file. `choice` follows its path.
// DRIFTLESS_MUTATIONS sets a longer run.
inline void ExpectMutationsReadOrRefused(std::string_view sample, const std::string& choice, int count) {
  const std::vector<std::string> pieces = {"[", "]",  "{",   "}",    ":",  ": ",    "-",  "- ",  "\n",  "\r", " ",
                                           ",", "\"", "'",   "\\",   "!!", "!str ", "!<", "...", "---", "#",  "%",
                                           "?", "|",  "e99", ".nan", "\t", "=",     ".",  "&a ", "*a",  "0",  "9"};
  if (const char* wanted = std::getenv("DRIFTLESS_MUTATIONS")) count = std::stoi(wanted);
  const ScratchFolder scratch;
  std::mt19937 random(1);
  int read_count = 0;
  for (int i = 0; i < count; ++i) {
    std::string text(sample);
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::size_t removed = random() % 8 == 0 ? random() % (text.size() + 1) : random() % 3;
      const std::string byte(1, static_cast<char>(random()));
      text.replace(at, removed, random() % 4 == 0 ? byte : pieces[random() % pieces.size()]);
    }
    std::filesystem::remove(scratch / "mutated");  // Overwriting would wait for the disk.
    try {
      const Camera camera = ReadCalibration(scratch.Write("mutated", text).string() + choice).camera;
      ASSERT_TRUE(camera.fx > 0 && camera.Project({0.1, 0.1, 1}).allFinite() && camera.PositionOnStage().allFinite())
          << text;
      ++read_count;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::AllOf(testing::HasSubstr("mutated"), testing::Not(testing::HasSubstr("\n"))))
          << text;
    }
  }
  EXPECT_GT(read_count, 0);
  EXPECT_LT(read_count, count / 2);
}

}  // namespace driftless
