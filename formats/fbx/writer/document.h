#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "formats/fbx/writer/packed_record.h"

namespace driftless {

// The three names that FBX has for what an object is.
struct FbxKind {
  std::string_view record, in_name, object_class;
};

// Gathers a file's objects and connections. Throws InputError, with a clause, as soon as they are too large.
class FbxDocument {
 public:
  // Of the `original`, which may be empty, it takes the defaults and the description, and avoids the ids.
  explicit FbxDocument(const FbxRecord& original);

  // One with a fresh id, which is still to be added.
  FbxRecord NewObject(const FbxKind& kind, std::string_view name, std::vector<FbxRecord> children);

  // These return the object's id.
  std::int64_t Add(const FbxRecord& object, const std::vector<PackedRecord>& further_children = {});
  std::int64_t Add(const FbxKind& kind, std::string_view name, std::vector<FbxRecord> children);

  // To an object, to one of its properties, or to the scene's root, which is 0.
  void Connect(std::int64_t source, std::int64_t destination, std::string_view property = {});
  void AddConnection(const FbxRecord& connection);

  // `takes` names the take to play in its child Current.
  void Write(const FbxRecord& global_settings, const FbxRecord& takes, std::ostream& bytes) &&;

 private:
  std::int64_t NewId();
  FbxRecord Header() const;
  FbxRecord Definitions() const;

  const FbxRecord& original_;
  std::set<std::int64_t> original_ids_;
  std::int64_t last_id_ = 1'000'000;
  std::map<std::string, std::int32_t> counts_{{"GlobalSettings", 1}};
  PackedRecord objects_ = PackedRecord::Of({"Objects"}), connections_ = PackedRecord::Of({"Connections"});
  std::size_t size_ = 0;
};

}  // namespace driftless
