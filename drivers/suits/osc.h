#pragma once

// As much of Open Sound Control 1.0 as VMC needs.

#include "base/bytes.h"
#include "drivers/suits/protocol.h"

namespace driftless::osc {

inline constexpr int kDeepestBundle = 8;

// Appends the messages of a datagram, out of any bundles. Throws InputError with a clause.
void Unbundle(std::string_view datagram, std::vector<std::string_view>& messages);

// Reads arguments in order. Throws InputError with a clause if the next is missing or of another type.
class MessageReader {
 public:
  explicit MessageReader(std::string_view message);

  std::string_view address() const { return address_; }
  std::string_view String();
  float Float();

 private:
  void Expect(char type);

  BigEndianReader reader_;
  std::string_view address_;
  std::optional<std::string_view> types_;  // Those still to come. Not read unless an argument is.
};

// Packs messages into flat bundles, to be acted on at once.
class BundleWriter {
 public:
  BundleWriter(std::size_t largest_bundle, Messages& bundles) : largest_bundle_(largest_bundle), bundles_(bundles) {}

  // `types` is without the comma. A leading 's' is `text`, and each 'i' or 'f' takes the next of `numbers`.
  void Add(std::string_view address, std::string_view types, std::string_view text = {},
           std::initializer_list<double> numbers = {});
  // Begins a new bundle unless this one has room for so many bytes.
  void Reserve(std::size_t bytes);

 private:
  std::size_t largest_bundle_;
  Messages& bundles_;
  bool has_begun_ = false;
};

}  // namespace driftless::osc
