// Finds things among an FBX file's records. All of it points into them, so they must stay as they are meanwhile.
#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/record.h"

namespace driftless {

// Between an object's name and its kind, as in "Hips\0\1Model".
inline constexpr std::string_view kFbxNameSeparator("\0\1", 2);

// The first of that name, or null.
const FbxRecord* FindChild(const FbxRecord& record, std::string_view name);
// The same, or an empty record.
const FbxRecord& ChildOf(const FbxRecord& record, std::string_view name);

// A value of any fitting type. Nullopt or empty if there is none, or if a number is not finite.
std::optional<double> FbxNumber(const FbxRecord& record, std::size_t index = 0);
std::optional<std::int64_t> FbxInteger(const FbxRecord& record, std::size_t index = 0);
std::string_view FbxText(const FbxRecord& record, std::size_t index = 0);

// A record's array, or all its numbers, as double or std::int64_t. What that cannot hold, or is not finite, becomes 0.
template <typename Number>
std::vector<Number> FbxArray(const FbxRecord& record);

// Text that is not UTF-8 is taken for Latin-1.
std::string FbxTextAsUtf8(std::string_view text);

// Of a child of Objects.
std::int64_t ObjectId(const FbxRecord& object);
std::string ObjectName(const FbxRecord& object);        // In UTF-8, without its kind.
std::string_view ObjectClass(const FbxRecord& object);  // As "LimbNode".

// The entries of a record's Properties70.
class FbxProperties {
 public:
  static constexpr std::size_t kFirstValue = 4;  // After an entry's name, type, label and flags.

  explicit FbxProperties(const FbxRecord& object, const FbxProperties* defaults = nullptr);

  const FbxRecord* Find(std::string_view name) const;
  double Number(std::string_view name, double otherwise) const;
  std::int64_t Integer(std::string_view name, std::int64_t otherwise) const;
  Eigen::Vector3d Vector(std::string_view name, const Eigen::Vector3d& otherwise = Eigen::Vector3d::Zero()) const;
  std::string_view Text(std::string_view name) const;

 private:
  std::map<std::string_view, const FbxRecord*> entries_;
  const FbxProperties* defaults_;
};

// The far end of a connection.
struct FbxLink {
  const FbxRecord* object = nullptr;
  std::string_view property;  // The destination's. Empty if it leads to the object itself.
};

// A file's objects and their connections, which lead from a source (a child, a curve) to a destination (its parent).
class FbxObjects {
 public:
  explicit FbxObjects(const FbxRecord& file);

  const FbxRecord* Find(std::int64_t id) const;
  // Those of a kind, such as "Model", in the file's order.
  std::vector<const FbxRecord*> All(std::string_view kind) const;
  // With the defaults that Definitions gives for its kind.
  FbxProperties Properties(const FbxRecord& object) const;

  // In the file's order. The scene's root, whose id is 0, is no object and is left out.
  std::span<const FbxLink> Sources(const FbxRecord& object) const;
  std::span<const FbxLink> Destinations(const FbxRecord& object) const;
  // Those of a kind, and of a class if one is given, each once.
  std::vector<const FbxRecord*> Sources(const FbxRecord& object, std::string_view kind,
                                        std::string_view object_class = {}) const;

 private:
  struct Entry {
    const FbxRecord* object = nullptr;
    std::vector<FbxLink> sources, destinations;
  };

  const FbxRecord* objects_;
  std::map<std::int64_t, Entry> by_id_;
  std::map<std::string_view, FbxProperties> defaults_by_kind_;
};

}  // namespace driftless
