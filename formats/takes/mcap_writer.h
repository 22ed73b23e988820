#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "formats/takes/mcap.h"

namespace driftless::mcap {

// Messages that wait to be written together. Several chunks may be filled at once.
struct OpenChunk {
  std::string records;
  std::map<std::uint16_t, std::string> index;  // Each channel's entries.
  std::optional<TimeSpan> times;
};

// Writes an indexed file of Protobuf messages, from front to back.
class Writer {
 public:
  Writer(std::string_view profile, std::function<void(std::string_view)> append);

  // These give the id. A channel's record goes into every chunk that uses it, so that no chunk needs another.
  std::uint16_t AddSchema(std::string_view name, std::string_view descriptor_set);
  std::uint16_t AddChannel(std::uint16_t schema, const Channel& channel);

  // These throw InputError past the limits of mcap.h.
  void Add(const Message& message, OpenChunk& chunk);
  void Attach(std::string_view name, std::string_view media_type, std::uint64_t time, std::string_view data);

  // Leaves the chunk empty. The first chunk also carries the schemas, which must all have been added.
  void Write(OpenChunk& chunk, bool compresses);
  void Finish();

 private:
  void Append(std::string_view bytes);

  std::function<void(std::string_view)> append_;
  std::uint64_t offset_ = 0;
  std::uint32_t crc_ = 0;
  std::string schemas_, chunk_indexes_, attachment_indexes_;  // Records for the summary.
  std::vector<std::string> channels_;
  std::map<std::uint16_t, std::uint64_t> message_counts_;
  std::uint16_t schema_count_ = 0;
  std::uint32_t chunk_count_ = 0, attachment_count_ = 0;
  std::optional<TimeSpan> times_;
};

}  // namespace driftless::mcap
