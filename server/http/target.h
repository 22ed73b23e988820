#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace driftless::http {

// Decoded after it was split, so "%2F" stays within its segment.
struct Target {
  std::vector<std::string> segments;  // "/" has one, which is empty.
  std::map<std::string, std::string> query;
};

// Throws Refusal.
Target ParseTarget(std::string_view text);

// The segments at the pattern's "{}", which are never empty, or nullopt if the path is another.
std::optional<std::vector<std::string>> MatchPattern(std::string_view pattern, const Target& target);

// With the empty pieces.
std::vector<std::string_view> Split(std::string_view text, char separator);

}  // namespace driftless::http
