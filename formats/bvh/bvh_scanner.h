#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/line_reader.h"

namespace driftless {

// In the order of `Channel`.
inline constexpr std::array<std::string_view, 6> kBvhChannelNames = {"Xposition", "Yposition", "Zposition",
                                                                     "Xrotation", "Yrotation", "Zrotation"};

// A finite number of a size that a length or an angle can have. Anything else fails on the current line.
double ParseBvhNumber(std::string_view word, const LineReader& lines);

// Cuts what precedes a BVH file's frames into words, wherever its lines break. A brace is a word; a colon is a blank.
class BvhScanner {
 public:
  explicit BvhScanner(LineReader& lines) : lines_(lines) {}

  // Valid until the next call. Fails at the end of the file.
  std::string_view Word();
  double Number() { return ParseBvhNumber(Word(), lines_); }
  // The rest of the line, up to an opening brace.
  std::string Name();
  void Expect(std::string_view keyword);
  void ExpectEndOfLine() const;

  [[noreturn]] void FailUnexpected(std::string_view word, std::string_view expected) const;
  [[noreturn]] void Fail(std::string_view cause_and_remedy) const { lines_.Fail(cause_and_remedy); }

 private:
  LineReader& lines_;
  std::string_view rest_;  // Of the current line.
  bool has_begun_ = false;
};

}  // namespace driftless
