#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/json/json.h"

namespace driftless {

// A glTF or VRM file as it is stored, with what it refers to. The calls here throw InputError with a clause, such as
// "it is cut short", or Json::exception.
struct GltfDocument {
  Json json;
  std::vector<std::string> buffers;
  std::vector<std::string> images;  // Those that are in no buffer. Empty if not found.
  std::string missing_buffer;       // The name of one that was not found. No data can then be read.

  // A list at the top, which may be absent.
  const Json& List(const char* name) const;
  // Of a buffer view, or of anything else with a `buffer`, a `byteOffset` and a `byteLength`.
  std::string_view BytesOf(const Json& view) const;
};

// By its first bytes, binary or text.
bool IsGltf(const std::filesystem::path& path);

// Buffers and images are looked for in the file's own folder and below, and nowhere else.
GltfDocument ReadGltfDocument(const std::filesystem::path& path);

// A number in the JSON that counts into a list of this size.
int CheckedIndex(const Json& index, std::size_t size);

}  // namespace driftless
