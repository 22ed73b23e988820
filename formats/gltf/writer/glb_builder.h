#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>

#include "formats/gltf/gltf_document.h"

namespace driftless {

// A binary glTF file in the making: its JSON, and one buffer.
class GlbBuilder {
 public:
  enum Target { kNoTarget = 0, kVertices = 34962, kIndices = 34963 };

  GlbBuilder();
  // With all that the document holds but its animations, in one file. Throws InputError with a clause.
  explicit GlbBuilder(const GltfDocument& document);

  Json& json() { return json_; }
  // To a list at the top. All these return the index of what they add.
  int Add(const char* list, Json item);
  int AddView(std::string_view bytes, Target target = kNoTarget);

  // An accessor of elements that are `width` numbers each.
  int AddNumbers(std::span<const float> numbers, int width, Target target = kNoTarget);
  int AddNumbers(std::span<const std::uint16_t> numbers, int width, Target target);
  int AddNumbers(std::span<const std::uint32_t> numbers, int width, Target target);
  // Of Eigen's vectors or quaternions.
  template <typename Element>
  int AddElements(const std::vector<Element>& elements, Target target = kNoTarget) {
    return AddNumbers(AsFloats(elements), sizeof(Element) / sizeof(float), target);
  }
  // Also states their least and most, as times and positions must.
  int AddBounded(std::span<const float> numbers, int width, Target target = kNoTarget);

  template <typename Element>
  static std::span<const float> AsFloats(const std::vector<Element>& elements) {
    return {reinterpret_cast<const float*>(elements.data()), elements.size() * sizeof(Element) / sizeof(float)};
  }

  // Throws InputError with a clause.
  void Write(std::ostream& bytes) &&;

 private:
  template <typename Number>
  int AddAccessor(std::span<const Number> numbers, int component_type, int width, Target target);
  // Copies the bytes that `view` tells of into the buffer, and makes it tell of those.
  void Adopt(const GltfDocument& document, Json& view);
  std::size_t Append(std::string_view bytes);

  Json json_;
  std::string buffer_;
};

}  // namespace driftless
