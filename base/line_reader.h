#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace driftless {

inline constexpr std::size_t kMaxLineBytes = 1 << 20;

// Throws InputError with the system's reason.
std::ifstream OpenTextFile(const std::filesystem::path& path);

// Gives the lines of UTF-8 text that are not blank, in bounded memory, and words errors about them.
class LineReader {
 public:
  LineReader(std::istream& text, std::string file_name);

  // False at the end. Throws InputError for UTF-16, binary data and overlong lines.
  bool Next();
  // Without its ending and the blanks around it. Valid until the next call of Next().
  std::string_view line() const;

  // Throws InputError for the current line, or after the end for the last one that was not blank.
  [[noreturn]] void Fail(std::string_view cause_and_remedy) const;

 private:
  bool ReadLine();

  std::istream& text_;
  std::string file_name_;
  std::string line_;
  std::int64_t lines_read_ = 0;
  std::int64_t line_number_ = 1;
};

constexpr bool IsBlank(char c) { return c == ' ' || c == '\t'; }
std::string_view Trim(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);
// Replaces control characters, which a terminal would obey.
std::string Printable(std::string_view text);
// A piece of a user's file, made fit for a message.
std::string Quote(std::string_view text);

}  // namespace driftless
