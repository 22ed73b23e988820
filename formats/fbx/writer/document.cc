#include "formats/fbx/writer/document.h"

#include <string>

#include "formats/fbx/properties.h"
#include "formats/fbx/writer/entries.h"

namespace driftless {
namespace {

constexpr const char* kCreator = "Driftless";

}  // namespace

FbxDocument::FbxDocument(const FbxRecord& original) : original_(original) {
  for (const FbxRecord& object : ChildOf(original, "Objects").children) original_ids_.insert(ObjectId(object));
  // A connection to an object that is missing must not come to lead somewhere.
  for (const FbxRecord& connection : ChildOf(original, "Connections").children) {
    for (std::size_t end = 1; end < connection.values.size(); ++end)
      original_ids_.insert(FbxInteger(connection, end).value_or(0));
  }
}

FbxRecord FbxDocument::NewObject(const FbxKind& kind, std::string_view name, std::vector<FbxRecord> children) {
  return {std::string(kind.record),
          {NewId(), FbxObjectName(name, kind.in_name), std::string(kind.object_class)},
          std::move(children)};
}

std::int64_t FbxDocument::Add(const FbxRecord& object, const std::vector<PackedRecord>& further_children) {
  PackedRecord& packed = objects_.children.emplace_back(PackedRecord::Of(object));
  packed.children.insert(packed.children.end(), further_children.begin(), further_children.end());
  packed.is_block = true;
  ++counts_[object.name];
  size_ += packed.Size();
  CheckFbxSize(size_);
  return ObjectId(object);
}

std::int64_t FbxDocument::Add(const FbxKind& kind, std::string_view name, std::vector<FbxRecord> children) {
  return Add(NewObject(kind, name, std::move(children)));
}

void FbxDocument::Connect(std::int64_t source, std::int64_t destination, std::string_view property) {
  FbxRecord connection{"C", {property.empty() ? "OO" : "OP", source, destination}};
  if (!property.empty()) connection.values.emplace_back(std::string(property));
  AddConnection(connection);
}

void FbxDocument::AddConnection(const FbxRecord& connection) {
  connections_.children.push_back(PackedRecord::Of(connection));
}

void FbxDocument::Write(const FbxRecord& global_settings, const FbxRecord& takes, std::ostream& bytes) && {
  const std::string take(FbxText(ChildOf(takes, "Current")));
  const FbxRecord document{
      "Document",
      {NewId(), "Scene", "Scene"},
      {FbxEntries({FbxEntry("ActiveAnimStackName", kFbxString, take)}), FbxField("RootNode", std::int64_t{0})}};
  std::vector<PackedRecord> sections = {PackedRecord::Of(FbxField("Creator", kCreator)),
                                        PackedRecord::Of(global_settings),
                                        PackedRecord::Of({"Documents", {}, {FbxField("Count", 1), document}}),
                                        PackedRecord::Of({"References"}), PackedRecord::Of(Definitions())};
  sections.push_back(std::move(objects_));
  sections.push_back(std::move(connections_));
  sections.push_back(PackedRecord::Of(takes));
  WritePackedFbx(Header(), sections, bytes);
}

std::int64_t FbxDocument::NewId() {
  do {
    ++last_id_;
  } while (original_ids_.contains(last_id_));
  return last_id_;
}

FbxRecord FbxDocument::Header() const {
  // The same scene gives the same bytes on any day.
  const FbxRecord stamp{
      "CreationTimeStamp",
      {},
      {FbxField("Version", 1000), FbxField("Year", 1970), FbxField("Month", 1), FbxField("Day", 1),
       FbxField("Hour", 10), FbxField("Minute", 0), FbxField("Second", 0), FbxField("Millisecond", 0)}};
  FbxRecord header{"FBXHeaderExtension",
                   {},
                   {FbxField("FBXHeaderVersion", 1003), FbxField("FBXVersion", kWrittenFbxVersion),
                    FbxField("EncryptionType", 0), stamp, FbxField("Creator", kCreator)}};
  if (const FbxRecord* description = FindChild(ChildOf(original_, header.name), "SceneInfo"))
    header.children.push_back(*description);
  return header;
}

FbxRecord FbxDocument::Definitions() const {
  std::map<std::string_view, const FbxRecord*> given_types;
  for (const FbxRecord& type : ChildOf(original_, "Definitions").children) given_types.emplace(FbxText(type), &type);

  FbxRecord definitions{"Definitions", {}, {FbxField("Version", 100), {}}};
  std::int32_t total = 0;
  for (const auto& [kind, count] : counts_) {
    total += count;
    FbxRecord& type = definitions.children.emplace_back(FbxRecord{"ObjectType", {kind}, {FbxField("Count", count)}});
    if (!given_types.contains(kind)) continue;
    for (const FbxRecord& defaults : given_types[kind]->children) {
      if (defaults.name == "PropertyTemplate") type.children.push_back(defaults);
    }
  }
  definitions.children[1] = FbxField("Count", total);
  return definitions;
}

}  // namespace driftless
