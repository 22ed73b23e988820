#include "drivers/suits/neuron_frames.h"

#include <fmt/format.h>

#include "base/bytes.h"
#include "base/parse_word.h"
#include "drivers/suits/checks.h"

namespace driftless::neuron {
namespace {

constexpr std::string_view kCalculationMark = "\xFF\x88", kAdvancedMark = "CCCC";
constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kShortestString = 2 * kValuesWithout;

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsSeparator(char c) { return c == ' ' || c == '\r' || c == '\n' || c == '\t'; }
constexpr bool IsText(char c) { return IsSeparator(c) || (static_cast<unsigned char>(c) > ' ' && c != kStartMark[0]); }

// In both headers.
std::size_t CountInHeader(std::string_view header) {
  return LittleEndianReader(header.substr(6)).Read<std::uint16_t>();
}

bool StartsWithHeader(std::string_view bytes) {
  return bytes.starts_with(kStartMark) && bytes.substr(0, kHeaderBytes).ends_with(kEndMark) &&
         bytes.size() >= kHeaderBytes && std::ranges::count(kValueCounts, CountInHeader(bytes)) > 0;
}

// An index and a name, which the rest of a frame, being all numbers, cannot hold.
bool StartsWithName(std::string_view bytes) {
  const std::size_t space = bytes.find_first_not_of(kDigits);
  return space > 0 && space < bytes.size() - 1 && bytes[space] == ' ' &&
         static_cast<unsigned char>(bytes[space + 1]) >= 'A' && bytes[space + 1] != kStringEnd[0];
}

std::string NameJunk(std::string_view bytes) {
  if (bytes.starts_with(kCalculationMark)) return "this is Axis's calculation data, not its BVH broadcast";
  if (bytes.starts_with(kAdvancedMark)) return "this is Axis Studio's Advanced BVH, not its plain BVH broadcast";
  return "the bytes are no frame of Axis's BVH broadcast with 59 bones";
}

Frame ParseBinary(std::string_view bytes) {
  constexpr std::size_t kBuild = 2, kMinor = 4;
  // Where the new header has its flags and the name's first letter, the old one has the top of the count and a flag.
  const bool is_new =
      bytes[8] != 0 || bytes[9] != 0 || static_cast<unsigned char>(bytes[14]) >= ' ' || bytes[kMinor] != 0;
  LittleEndianReader header(bytes.substr(is_new ? 10 : 18));
  Frame frame{.actor = header.Read<std::uint32_t>(), .is_from_studio = is_new && bytes[kBuild] != 0};
  const std::string_view name = header.Take(kNameBytes);
  frame.name = CheckedName(name.substr(0, name.find('\0')));
  if (is_new) frame.index = header.Read<std::uint32_t>();

  LittleEndianReader values(bytes.substr(kHeaderBytes));
  frame.values.resize(CountInHeader(bytes));
  for (double& value : frame.values) value = values.Read<float>();
  return frame;
}

std::vector<std::string_view> SplitWords(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* start = text.begin(); start != text.end();) {
    const auto* const end = std::find_if(start, text.end(), IsSeparator);
    words.emplace_back(start, end);
    start = std::find_if_not(end, text.end(), IsSeparator);
  }
  return words;
}

// A name may hold spaces and whole numbers, so the values are counted from the end.
Frame ParseString(std::string_view text) {
  const std::vector<std::string_view> words = SplitWords(text);
  const auto* const count = std::ranges::find_if(kValueCounts, [&](std::size_t n) { return n + 2 <= words.size(); });
  const std::size_t first_value = count == kValueCounts.end() ? 0 : words.size() - *count;
  const auto is_fraction = [](std::string_view word) { return ParseWord<double>(word) && !ParseWord<unsigned>(word); };
  const std::optional<std::uint32_t> actor = ParseWord<std::uint32_t>(words[0]);
  if (!actor || first_value == 0 || is_fraction(words[first_value - 1]) ||
      words[first_value - 1].end() - words[1].begin() > static_cast<int>(kLongestName)) {
    throw InputError(
        fmt::format("a string frame is not an index, a name and one of {} numbers", fmt::join(kValueCounts, ", ")));
  }
  Frame frame{.actor = *actor, .name = CheckedName({words[1].begin(), words[first_value - 1].end()})};
  frame.values.reserve(*count);
  for (const std::string_view word : std::span(words).subspan(first_value)) {
    const std::optional<double> value = ParseWord<double>(word);
    if (!value) throw InputError("a string frame has a value that is no number");
    frame.values.push_back(*value);
  }
  return frame;
}

}  // namespace

void FrameReader::Read(std::string_view bytes, Decoded& decoded, const std::function<void(const Frame&)>& take) {
  using enum Piece::Kind;
  if (transport_ == Transport::kUdp) {
    is_in_junk_ = false;
    if (!pending_.empty() && (StartsWithHeader(bytes) || StartsWithName(bytes))) {
      decoded.faults.emplace_back("the rest of a frame never came");
      pending_.clear();
      searched_ = 0;
    }
  }
  pending_.append(bytes);
  std::string_view rest = pending_;
  while (!rest.empty()) {
    const auto [kind, size] = FirstPiece(rest);
    if (kind == kUnfinished) break;
    if (kind == kJunk && !is_in_junk_) decoded.faults.push_back(NameJunk(rest));
    if (kind != kBlank) is_in_junk_ = kind == kJunk;
    const std::string_view piece = rest.substr(0, size);
    if (kind == kBinary) CatchFault(decoded, [&] { take(ParseBinary(piece)); });
    if (kind == kString)
      CatchFault(decoded, [&] { take(ParseString(piece.substr(0, piece.size() - kStringEnd.size()))); });
    rest.remove_prefix(size);
    searched_ = 0;
  }
  // What looks like a beginning at the end of a datagram of junk would only spoil the next.
  if (transport_ == Transport::kUdp && is_in_junk_) {
    rest = {};
    searched_ = 0;
  }
  pending_.erase(0, pending_.size() - rest.size());
}

FrameReader::Piece FrameReader::FirstPiece(std::string_view bytes) {
  using enum Piece::Kind;
  if (IsSeparator(bytes[0])) return {kBlank, 1};
  if (IsDigit(bytes[0])) {
    for (searched_ = std::max<std::size_t>(searched_, 1); searched_ < bytes.size(); ++searched_) {
      if (!IsText(bytes[searched_]) || searched_ == kLargestMessage) return {kJunk, searched_};
      if (bytes[searched_] == kStringEnd[1] && bytes[searched_ - 1] == kStringEnd[0]) {
        return {searched_ < kShortestString ? kJunk : kString, searched_ + 1};
      }
    }
    return {};
  }
  if (bytes.starts_with(kStartMark) && bytes.size() < kHeaderBytes) return {};
  if (StartsWithHeader(bytes)) {
    const std::size_t size = kHeaderBytes + sizeof(float) * CountInHeader(bytes);
    return bytes.size() < size ? Piece() : Piece{kBinary, size};
  }
  const auto may_become = [&](std::string_view mark) { return bytes.size() < mark.size() && mark.starts_with(bytes); };
  return may_become(kStartMark) || may_become(kAdvancedMark) ? Piece() : Piece{kJunk, 1};
}

}  // namespace driftless::neuron
