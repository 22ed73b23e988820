#include "formats/fbx/writer/entries.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "formats/fbx/properties.h"

namespace driftless {

FbxRecord FbxField(std::string_view name, FbxValue value) {
  FbxRecord field{std::string(name)};
  field.values.push_back(std::move(value));
  return field;
}

FbxRecord FbxField(std::string_view name, const Eigen::Affine3d& matrix) {
  return FbxField(name, std::vector<double>(matrix.data(), matrix.data() + 16));
}

FbxRecord FbxEntry(std::string_view name, const FbxEntryType& type, FbxValue value) {
  FbxRecord entry{"P"};
  for (const std::string_view text : {name, type.type, type.label, type.flags})
    entry.values.emplace_back(std::string(text));
  entry.values.push_back(std::move(value));
  return entry;
}

FbxRecord FbxEntry(std::string_view name, const FbxEntryType& type, const Eigen::Vector3d& value) {
  FbxRecord entry = FbxEntry(name, type, FbxValue(value.x()));
  entry.values.emplace_back(value.y());
  entry.values.emplace_back(value.z());
  return entry;
}

FbxRecord FbxEntries(std::vector<FbxRecord> entries) { return {"Properties70", {}, std::move(entries)}; }

void SetEntries(std::vector<FbxRecord> entries, FbxRecord& object) {
  auto list = std::ranges::find(object.children, "Properties70", &FbxRecord::name);
  if (list == object.children.end()) list = object.children.insert(list, FbxEntries({}));
  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < list->children.size(); ++place)
    places[std::string(FbxText(list->children[place]))] = place;
  for (FbxRecord& entry : entries) {
    const auto [found, is_new] = places.try_emplace(std::string(FbxText(entry)), list->children.size());
    if (is_new) list->children.emplace_back();
    list->children[found->second] = std::move(entry);
  }
}

FbxRecord NoteEntry(const SceneNote& note) {
  constexpr FbxEntryType kText{"KString", "", "U"};
  if (const auto* flag = std::get_if<bool>(&note.value)) return FbxEntry(note.key, {"Bool", "", "A+U"}, *flag ? 1 : 0);
  if (const auto* whole = std::get_if<int>(&note.value)) return FbxEntry(note.key, {"Integer", "", "A+U"}, *whole);
  if (const auto* real = std::get_if<double>(&note.value)) return FbxEntry(note.key, {"Number", "", "A+U"}, *real);
  if (const auto* text = std::get_if<std::string>(&note.value)) return FbxEntry(note.key, kText, *text);
  const auto& numbers = std::get<std::vector<double>>(note.value);
  if (numbers.size() == 3) return FbxEntry(note.key, {"Vector", "", "A+U"}, Eigen::Vector3d(numbers.data()));
  return FbxEntry(note.key, kText, fmt::format("{}", fmt::join(numbers, " ")));
}

std::string FbxObjectName(std::string_view name, std::string_view kind) {
  std::string joined(name);
  std::ranges::replace(joined, '\0', '?');
  return joined.append(kFbxNameSeparator).append(kind);
}

}  // namespace driftless
