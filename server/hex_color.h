#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "motion/frame_view.h"

namespace driftless {

// Of "#rrggbb" or "rrggbb".
inline std::optional<Rgb> ParseHexColor(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t value = 0;
  if (text.size() != 6 || std::from_chars(text.begin(), text.end(), value, 16).ptr != text.end()) return std::nullopt;
  return Rgb{static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
             static_cast<std::uint8_t>(value)};
}

}  // namespace driftless
