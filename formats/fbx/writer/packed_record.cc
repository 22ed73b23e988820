#include "formats/fbx/writer/packed_record.h"

#include <zlib.h>

#include <bit>
#include <ostream>
#include <string_view>
#include <type_traits>

#include "base/bytes.h"
#include "base/error.h"

namespace driftless {
namespace {

using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little, "Arrays are written as they lie in memory.");

constexpr std::size_t kRecordHeadSize = 13;  // As many zeros end a list of records.
constexpr std::size_t kSmallestDeflatedArray = 256;
constexpr std::size_t kLargestWrittenFbx = 0x7fff0000;  // Some readers take offsets as signed.

constexpr std::string_view kOpening = "Kaydara FBX Binary  \0\x1a\0"sv;
constexpr std::string_view kClosing = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
// Autodesk's reader wants these three to belong together.
constexpr std::string_view kCreationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view kFooterId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";

constexpr std::string_view kTypeLetters = "CYILFDSRbilfd";  // In the order of FbxValue.
static_assert(kTypeLetters.size() == std::variant_size_v<FbxValue>);

std::string Deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string deflated(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(deflated.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  deflated.resize(size);
  return deflated;
}

void AppendCounted(std::string_view bytes, LittleEndianWriter& writer) {
  CheckFbxSize(bytes.size());
  writer.Write<std::uint32_t>(bytes.size());
  writer.Append(bytes);
}

template <typename Value>
void AppendValue(const Value& value, LittleEndianWriter& writer) {
  if constexpr (std::is_arithmetic_v<Value>) {
    writer.Write<Value>(value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    AppendCounted(value, writer);
  } else if constexpr (std::is_same_v<Value, FbxBytes>) {
    AppendCounted(value.bytes, writer);
  } else {
    const std::string_view bytes(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
    CheckFbxSize(bytes.size());
    // Floats are the values of keys, which would take most of the time and shrink little.
    const bool is_deflated = bytes.size() >= kSmallestDeflatedArray && !std::is_same_v<Value, std::vector<float>>;
    writer.Write<std::uint32_t>(value.size());
    writer.Write<std::uint32_t>(is_deflated ? 1 : 0);
    AppendCounted(is_deflated ? std::string_view(Deflated(bytes)) : bytes, writer);
  }
}

bool HasList(const PackedRecord& record) {
  return record.is_block || !record.children.empty() || record.value_count == 0;
}

// Returns where it ends.
std::size_t WriteRecord(const PackedRecord& record, std::size_t start, std::ostream& bytes) {
  const std::size_t end = start + record.Size();
  std::string head;
  LittleEndianWriter writer(head);
  writer.Write<std::uint32_t>(end);
  writer.Write<std::uint32_t>(record.value_count);
  writer.Write<std::uint32_t>(record.values->size());
  writer.Write<std::uint8_t>(record.name.size());
  writer.Append(record.name);
  bytes << head << *record.values;
  std::size_t position = start + head.size() + record.values->size();
  for (const PackedRecord& child : record.children) position = WriteRecord(child, position, bytes);
  bytes << std::string(end - position, '\0');
  return end;
}

}  // namespace

PackedRecord PackedRecord::Of(const FbxRecord& record) {
  if (record.name.size() > 255) throw InputError("it has a record whose name is longer than 255 bytes");
  std::string values;
  LittleEndianWriter writer(values);
  for (const FbxValue& value : record.values) {
    writer.Write<char>(kTypeLetters[value.index()]);
    std::visit([&](const auto& given) { AppendValue(given, writer); }, value);
  }
  PackedRecord packed{record.name, static_cast<std::uint32_t>(record.values.size()),
                      std::make_shared<const std::string>(std::move(values))};
  for (const FbxRecord& child : record.children) packed.children.push_back(Of(child));
  return packed;
}

std::size_t PackedRecord::Size() const {
  std::size_t size = kRecordHeadSize + name.size() + values->size() + (HasList(*this) ? kRecordHeadSize : 0);
  for (const PackedRecord& child : children) size += child.Size();
  return size;
}

void CheckFbxSize(std::size_t size) {
  if (size > kLargestWrittenFbx) throw InputError("it would be larger than the 2 GiB that FBX 7.4 can hold");
}

void WritePackedFbx(const FbxRecord& header, std::span<const PackedRecord> sections, std::ostream& bytes) {
  std::vector<PackedRecord> records = {PackedRecord::Of(header),
                                       PackedRecord::Of({"FileId", {FbxBytes{std::string(kFileId)}}}),
                                       PackedRecord::Of({"CreationTime", {std::string(kCreationTime)}})};
  std::string opening(kOpening);
  LittleEndianWriter(opening).Write<std::int32_t>(kWrittenFbxVersion);
  std::size_t size = opening.size();
  for (const std::span<const PackedRecord> part : {std::span<const PackedRecord>(records), sections}) {
    for (const PackedRecord& record : part) size += record.Size();
  }
  CheckFbxSize(size);

  bytes << opening;
  std::size_t position = opening.size();
  for (const PackedRecord& record : records) position = WriteRecord(record, position, bytes);
  for (const PackedRecord& record : sections) position = WriteRecord(record, position, bytes);

  std::string footer;
  LittleEndianWriter writer(footer);
  writer.AppendZeros(kRecordHeadSize);
  writer.Append(kFooterId);
  writer.AppendZeros(4);
  writer.AppendZeros(16 - (position + footer.size()) % 16);
  writer.Write<std::int32_t>(kWrittenFbxVersion);
  writer.AppendZeros(120);
  writer.Append(kClosing);
  bytes << footer;
}

}  // namespace driftless
