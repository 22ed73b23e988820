#include "formats/fbx/properties.h"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <set>
#include <type_traits>

namespace driftless {
namespace {

template <typename Number, typename Given>
std::optional<Number> Converted(Given given) {
  if constexpr (std::is_floating_point_v<Given>) {
    if (!std::isfinite(given) || (std::is_integral_v<Number> && std::abs(given) > 9e18)) return std::nullopt;
  }
  return static_cast<Number>(given);
}

template <typename Number>
std::optional<Number> ScalarAt(const FbxRecord& record, std::size_t index) {
  if (index >= record.values.size()) return std::nullopt;
  return std::visit(
      []<typename Given>(const Given& given) -> std::optional<Number> {
        if constexpr (std::is_arithmetic_v<Given>) return Converted<Number>(given);
        return std::nullopt;
      },
      record.values[index]);
}

}  // namespace

const FbxRecord* FindChild(const FbxRecord& record, std::string_view name) {
  const auto found = std::ranges::find(record.children, name, &FbxRecord::name);
  return found == record.children.end() ? nullptr : &*found;
}

const FbxRecord& ChildOf(const FbxRecord& record, std::string_view name) {
  static const FbxRecord none;
  const FbxRecord* child = FindChild(record, name);
  return child ? *child : none;
}

std::optional<double> FbxNumber(const FbxRecord& record, std::size_t index) { return ScalarAt<double>(record, index); }

std::optional<std::int64_t> FbxInteger(const FbxRecord& record, std::size_t index) {
  return ScalarAt<std::int64_t>(record, index);
}

std::string_view FbxText(const FbxRecord& record, std::size_t index) {
  const auto* text = index < record.values.size() ? std::get_if<std::string>(&record.values[index]) : nullptr;
  return text ? std::string_view(*text) : std::string_view();
}

template <typename Number>
std::vector<Number> FbxArray(const FbxRecord& record) {
  std::vector<Number> numbers;
  const auto append = [&]<typename Given>(const Given& given) {
    if constexpr (std::is_arithmetic_v<Given>) {
      numbers.push_back(Converted<Number>(given).value_or(0));
    } else if constexpr (!std::is_same_v<Given, std::string> && !std::is_same_v<Given, FbxBytes>) {
      if (numbers.empty()) numbers.reserve(given.size());
      for (const auto element : given) numbers.push_back(Converted<Number>(element).value_or(0));
    }
  };
  for (const FbxValue& value : record.values) std::visit(append, value);
  return numbers;
}

template std::vector<double> FbxArray(const FbxRecord&);
template std::vector<std::int64_t> FbxArray(const FbxRecord&);

std::string FbxTextAsUtf8(std::string_view text) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  bool is_utf8 = true;
  for (auto next = text.begin(); is_utf8 && next != text.end();) {
    is_utf8 = boost::locale::utf::is_valid_codepoint(Utf8::decode(next, text.end()));
  }
  if (is_utf8) return std::string(text);
  std::string converted;
  for (const unsigned char letter : text) Utf8::encode(letter, std::back_inserter(converted));
  return converted;
}

std::int64_t ObjectId(const FbxRecord& object) { return FbxInteger(object).value_or(0); }

std::string ObjectName(const FbxRecord& object) {
  const std::string_view name = FbxText(object, 1);
  return FbxTextAsUtf8(name.substr(0, name.find('\0')));
}

std::string_view ObjectClass(const FbxRecord& object) { return FbxText(object, 2); }

FbxProperties::FbxProperties(const FbxRecord& object, const FbxProperties* defaults) : defaults_(defaults) {
  for (const FbxRecord& entry : ChildOf(object, "Properties70").children) entries_[FbxText(entry)] = &entry;
}

const FbxRecord* FbxProperties::Find(std::string_view name) const {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  return defaults_ ? defaults_->Find(name) : nullptr;
}

double FbxProperties::Number(std::string_view name, double otherwise) const {
  const FbxRecord* entry = Find(name);
  return entry ? FbxNumber(*entry, kFirstValue).value_or(otherwise) : otherwise;
}

std::int64_t FbxProperties::Integer(std::string_view name, std::int64_t otherwise) const {
  const FbxRecord* entry = Find(name);
  return entry ? FbxInteger(*entry, kFirstValue).value_or(otherwise) : otherwise;
}

Eigen::Vector3d FbxProperties::Vector(std::string_view name, const Eigen::Vector3d& otherwise) const {
  Eigen::Vector3d vector = otherwise;
  if (const FbxRecord* entry = Find(name)) {
    for (int axis = 0; axis < 3; ++axis) vector[axis] = FbxNumber(*entry, kFirstValue + axis).value_or(otherwise[axis]);
  }
  return vector;
}

std::string_view FbxProperties::Text(std::string_view name) const {
  const FbxRecord* entry = Find(name);
  return entry ? FbxText(*entry, kFirstValue) : std::string_view();
}

FbxObjects::FbxObjects(const FbxRecord& file) : objects_(&ChildOf(file, "Objects")) {
  for (const FbxRecord& kind : ChildOf(file, "Definitions").children) {
    defaults_by_kind_.try_emplace(FbxText(kind), ChildOf(kind, "PropertyTemplate"));
  }
  for (const FbxRecord& object : objects_->children) {
    if (ObjectId(object) != 0) by_id_.try_emplace(ObjectId(object), Entry{&object});
  }
  for (const FbxRecord& connection : ChildOf(file, "Connections").children) {
    const std::string_view type = FbxText(connection);
    if (type != "OO" && type != "OP") continue;
    const auto source = by_id_.find(FbxInteger(connection, 1).value_or(0));
    const auto destination = by_id_.find(FbxInteger(connection, 2).value_or(0));
    if (source == by_id_.end() || destination == by_id_.end()) continue;
    const std::string_view property = FbxText(connection, 3);
    source->second.destinations.push_back({destination->second.object, property});
    destination->second.sources.push_back({source->second.object, property});
  }
}

const FbxRecord* FbxObjects::Find(std::int64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second.object;
}

std::vector<const FbxRecord*> FbxObjects::All(std::string_view kind) const {
  std::vector<const FbxRecord*> all;
  for (const FbxRecord& object : objects_->children) {
    if (object.name == kind && Find(ObjectId(object)) == &object) all.push_back(&object);
  }
  return all;
}

FbxProperties FbxObjects::Properties(const FbxRecord& object) const {
  const auto defaults = defaults_by_kind_.find(object.name);
  return FbxProperties(object, defaults == defaults_by_kind_.end() ? nullptr : &defaults->second);
}

std::span<const FbxLink> FbxObjects::Sources(const FbxRecord& object) const {
  const auto found = by_id_.find(ObjectId(object));
  return found == by_id_.end() ? std::span<const FbxLink>() : found->second.sources;
}

std::span<const FbxLink> FbxObjects::Destinations(const FbxRecord& object) const {
  const auto found = by_id_.find(ObjectId(object));
  return found == by_id_.end() ? std::span<const FbxLink>() : found->second.destinations;
}

std::vector<const FbxRecord*> FbxObjects::Sources(const FbxRecord& object, std::string_view kind,
                                                  std::string_view object_class) const {
  std::vector<const FbxRecord*> sources;
  std::set<const FbxRecord*> seen;
  for (const FbxLink& link : Sources(object)) {
    if (link.object->name != kind || (!object_class.empty() && ObjectClass(*link.object) != object_class)) continue;
    if (seen.insert(link.object).second) sources.push_back(link.object);
  }
  return sources;
}

}  // namespace driftless
