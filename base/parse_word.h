#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace driftless {

// Nullopt unless all of the word is one number of that type.
template <typename Number>
std::optional<Number> ParseWord(std::string_view word) {
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

}  // namespace driftless
