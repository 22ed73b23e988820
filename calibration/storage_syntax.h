#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace driftless {

inline constexpr std::size_t kMaxStorageBytes = 1 << 20;

// A value in a calibration file, whatever the file's syntax.
struct StorageNode {
  enum class Kind { kScalar, kList, kMap };

  Kind kind = Kind::kScalar;
  int line = 0;     // Of its key, if it has one. 0 for the whole file.
  std::string key;  // In a map.
  std::string text;
  std::vector<StorageNode> children;  // In the file's order.
};

enum class StorageSyntax {
  kYaml,
  kToml,
  kColmap,  // A map from each camera's ID to its `model`, `size` and `parameters`.
};

struct StorageTree {
  StorageSyntax syntax;
  StorageNode root;
};

// Tells the syntax from the text. Throws InputError, in which the file is called `name`.
StorageTree ParseStorage(std::string_view text, const std::string& name);

// `problem` continues a sentence whose subject is the file. Line 0 is not named.
[[noreturn]] void RefuseStorage(const std::string& name, int line, std::string_view problem);

}  // namespace driftless
