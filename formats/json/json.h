#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace driftless {

using Json = nlohmann::json;

// Ask this before copying or writing what was parsed, which recurse. Parsing does not, and must have no callback: with
// one, its time grows with the square of a list's length.
bool IsDeeperThan(int depth, const Json& json);

// Throws InputError with a clause, which calls the text `name`.
Json ParseJson(std::string_view text, std::string_view name, int deepest_nesting);

// Both turn bytes that are not UTF-8 into U+FFFD.
std::string Dump(const Json& json);
std::string AsUtf8(std::string_view text);

}  // namespace driftless
