#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "formats/takes/mcap.h"

namespace driftless::mcap {

// A file as long as it was when opened. Any thread may read it.
class File {
 public:
  // Throws InputError.
  explicit File(const std::filesystem::path& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  std::uint64_t size() const { return size_; }
  // Fewer bytes at the end. What the disk cannot give comes as zeros, which pass no check.
  std::string Read(std::uint64_t offset, std::size_t count) const;

 private:
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

// A stretch of the data section.
struct Piece {
  enum class Kind { kChunk, kAttachment, kUnknown };

  Kind kind = Kind::kUnknown;
  std::uint64_t offset = 0, size = 0;
  bool is_whole = false;   // Its CRC is right. Never so for kUnknown.
  bool is_mended = false;  // That took putting one flipped bit right.
  TimeSpan times;          // What a chunk claims. No CRC covers it.
  std::string name;        // Of an attachment.
  std::string content;     // If whole: a chunk's records, unpacked, or an attachment's data.
};

// The chunk or attachment at this place, if one starts there, has lengths that agree, and ends within the file.
std::optional<Piece> ReadPiece(const File& file, std::uint64_t offset);

// The messages of a whole chunk, into which they point. Adds its new channels. Throws InputError if it is malformed.
std::vector<Message> ReadMessages(const Piece& chunk, std::map<std::uint16_t, Channel>& channels);

// Walks the data section without the index. It follows a length only where the record's other fields bear it out, and
// elsewhere searches for the next whole piece.
class Scanner {
 public:
  // The file must outlive it. No search goes on past `search_limit`.
  Scanner(const File& file, std::uint64_t search_limit);

  void LiftSearchLimit() { search_limit_ = end_; }
  bool is_closed() const { return is_closed_; }
  // The torn end of a file that was not closed is no piece.
  std::optional<Piece> Next();

 private:
  std::uint64_t Search(std::uint64_t from);

  const File& file_;
  std::uint64_t offset_ = kMagic.size();
  std::uint64_t end_;
  std::uint64_t search_limit_;
  std::uint64_t searched_in_vain_ = 0;  // Bytes of pieces that a search tried.
  bool is_closed_ = false;
};

}  // namespace driftless::mcap
