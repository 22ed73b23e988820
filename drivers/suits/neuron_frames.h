#pragma once

#include <cstdint>
#include <functional>

#include "drivers/suits/neuron.h"

namespace driftless::neuron {

struct Frame {
  std::uint32_t actor = 0;
  std::string name;
  std::optional<std::uint32_t> index;  // Only the new binary header has it.
  bool is_from_studio = false;         // As far as the header's version tells.
  std::vector<double> values;          // As many as one of kValueCounts.
};

// Finds binary and string frames in a connection's bytes, or in datagrams, which may hold parts of frames too. Its time
// is linear in the bytes, however they are cut.
class FrameReader {
 public:
  explicit FrameReader(Transport transport) : transport_(transport) {}

  // Calls `take` for each frame that is now whole. It may refuse the frame by throwing InputError.
  void Read(std::string_view bytes, Decoded& decoded, const std::function<void(const Frame&)>& take);

 private:
  struct Piece {
    enum class Kind { kUnfinished, kBlank, kJunk, kBinary, kString };

    Kind kind = Kind::kUnfinished;
    std::size_t size = 0;
  };

  Piece FirstPiece(std::string_view bytes);

  Transport transport_;
  std::string pending_;
  std::size_t searched_ = 0;  // Of an unfinished string frame, for its end.
  bool is_in_junk_ = false;   // A run of junk is one fault.
};

}  // namespace driftless::neuron
