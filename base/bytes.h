#pragma once

#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.h"

namespace driftless {

// Takes integers and floating-point numbers off the front of a message. Throws InputError rather than pass its end.
template <boost::endian::order kOrder>
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  T Read() {
    const auto* bytes = reinterpret_cast<const unsigned char*>(Take(sizeof(T)).data());
    return boost::endian::endian_load<T, sizeof(T), kOrder>(bytes);
  }

  std::string_view Take(std::size_t count) {
    if (count > rest_.size()) throw InputError("the message is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest() const { return rest_; }
  bool empty() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

// Appends to a message. The type is always spelt out, as in Write<float>(x), because it is the wire format.
template <boost::endian::order kOrder>
class ByteWriter {
 public:
  explicit ByteWriter(std::string& message) : message_(message) {}

  template <typename T>
  void Write(std::type_identity_t<T> value) {
    message_.append(sizeof(T), '\0');
    WriteAt<T>(message_.size() - sizeof(T), value);
  }

  // Fills in what was not known at the time, such as a length.
  template <typename T>
  void WriteAt(std::size_t position, std::type_identity_t<T> value) {
    auto* bytes = reinterpret_cast<unsigned char*>(message_.data() + position);
    boost::endian::endian_store<T, sizeof(T), kOrder>(bytes, value);
  }

  void Append(std::string_view bytes) { message_.append(bytes); }
  void AppendZeros(std::size_t count) { message_.append(count, '\0'); }
  std::size_t size() const { return message_.size(); }

 private:
  std::string& message_;
};

using BigEndianReader = ByteReader<boost::endian::order::big>;
using BigEndianWriter = ByteWriter<boost::endian::order::big>;
using LittleEndianReader = ByteReader<boost::endian::order::little>;
using LittleEndianWriter = ByteWriter<boost::endian::order::little>;

}  // namespace driftless
