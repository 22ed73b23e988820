#include "drivers/cameras/parameter_sets.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr std::string_view kStartCode("\0\0\1", 3);

}  // namespace

// Of the unit at the start of these bytes, which have its start code and at least one more.
int ParameterSets::TypeOf(std::string_view unit) const {
  const auto header = static_cast<unsigned char>(unit[kStartCode.size()]);
  return is_hevc_ ? (header >> 1) & 63 : header & 31;
}

bool ParameterSets::Read(std::string_view bytes) {
  const std::array types = is_hevc_ ? std::array{32, 33, 34} : std::array{-1, 7, 8};
  std::array<std::string, 3> found;
  for (std::size_t at = bytes.find(kStartCode); at != std::string::npos && at + kStartCode.size() < bytes.size();) {
    const int type = TypeOf(bytes.substr(at));
    const bool is_slice = is_hevc_ ? type < 32 : type >= 1 && type <= 5;
    if (is_slice) break;
    const std::size_t end = bytes.find(kStartCode, at + kStartCode.size());
    const std::size_t kind = std::ranges::find(types, type) - types.begin();
    if (kind < found.size()) found[kind].append(1, '\0').append(bytes.substr(at, end - at));
    at = end;
  }
  for (std::size_t kind = 0; kind < found.size(); ++kind) {
    if (!found[kind].empty()) sets_[kind] = found[kind];
  }
  return (!is_hevc_ || !found[0].empty()) && !found[1].empty() && !found[2].empty();
}

std::string ParameterSets::AddTo(std::string_view packet) const {
  // A delimiter has to stay first.
  const std::size_t first = packet.find(kStartCode);
  const bool is_delimited = first != std::string::npos && first + kStartCode.size() < packet.size() &&
                            TypeOf(packet.substr(first)) == (is_hevc_ ? 35 : 9);
  const std::size_t at = is_delimited ? std::min(packet.find(kStartCode, first + 1), packet.size()) : 0;
  return std::string(packet.substr(0, at)).append(sets_[0]).append(sets_[1]).append(sets_[2]).append(packet.substr(at));
}

}  // namespace driftless
