#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formats/fbx/record.h"

namespace driftless {

inline constexpr std::int32_t kWrittenFbxVersion = 7400;

// A record whose values are already bytes. Copies share them, so a take's key times are deflated and held only once.
struct PackedRecord {
  std::string name;
  std::uint32_t value_count = 0;
  std::shared_ptr<const std::string> values;
  std::vector<PackedRecord> children;
  bool is_block = false;  // It has a list of children, even if that is empty.

  static PackedRecord Of(const FbxRecord& record);
  std::size_t Size() const;
};

// Throws InputError, with a clause, if that is more than a file's offsets can reach.
void CheckFbxSize(std::size_t size);

// The file that has those records after its FBXHeaderExtension.
void WritePackedFbx(const FbxRecord& header, std::span<const PackedRecord> sections, std::ostream& bytes);

}  // namespace driftless
