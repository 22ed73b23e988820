#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace driftless {

struct FbxBytes {
  std::string bytes;
};

// The types of the binary form: C (a flag or a letter), Y, I, L, F, D, S, R, and the arrays b, i, l, f and d.
using FbxValue = std::variant<char, std::int16_t, std::int32_t, std::int64_t, float, double, std::string, FbxBytes,
                              std::vector<char>, std::vector<std::int32_t>, std::vector<std::int64_t>,
                              std::vector<float>, std::vector<double>>;

// A file is a tree of these under one with no name. A text file's are given the types and the spelling that a binary
// one has, so that any can be written as binary.
struct FbxRecord {
  std::string name;
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;
};

}  // namespace driftless
