#include "server/cli/process_flags.h"

#include <fmt/core.h>

#include <charconv>

#include "server/cli/distinct_files.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

template <typename Value>
std::optional<Value> ForActor(std::string_view flag, const std::vector<Value>& values, std::size_t actor,
                              std::size_t actors) {
  if (values.empty()) return std::nullopt;
  if (values.size() != 1 && values.size() != actors) {
    throw UsageError(fmt::format("{} is given {} times for {} --suit; give it once for all, or once for each.", flag,
                                 values.size(), actors));
  }
  return values[actor % values.size()];
}

void CheckFileNames(const ProcessFlags& flags) {
  std::vector<fs::path> taken = {flags.shared.video, flags.shared.camera};
  taken.insert(taken.end(), flags.suits.begin(), flags.suits.end());
  taken.insert(taken.end(), flags.joint_maps.begin(), flags.joint_maps.end());
  if (flags.shared.background) taken.push_back(*flags.shared.background);

  std::vector<fs::path> outputs = flags.outs;
  if (flags.shared.overlay) outputs.push_back(*flags.shared.overlay);
  RefuseOverwriting(std::move(taken), outputs);
}

}  // namespace

Rgb ParseColor(std::string_view flag, const std::string& text) {
  const std::string_view digits = std::string_view(text).substr(text.starts_with('#') ? 1 : 0);
  std::uint32_t value = 0;
  if (digits.size() != 6 || std::from_chars(digits.begin(), digits.end(), value, 16).ptr != digits.end()) {
    throw UsageError(fmt::format("{} '{}' is not a colour; write it as '#rrggbb', with the quotes.", flag, text));
  }
  return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
          static_cast<std::uint8_t>(value)};
}

ProcessOptions ToOptions(const ProcessFlags& flags) {
  const std::size_t count = flags.suits.size();
  if (flags.outs.size() != count) {
    throw UsageError(
        fmt::format("There are {} --suit and {} --out; give one --out for each --suit.", count, flags.outs.size()));
  }
  if (flags.shared.causal && flags.time_offsets_s.empty()) {
    throw UsageError(
        "--causal cannot look ahead for the time offset; give --time-offset, which a run without --causal prints.");
  }
  CheckFileNames(flags);

  ProcessOptions options = flags.shared;
  for (std::size_t index = 0; index < count; ++index) {
    ActorOptions actor{flags.suits[index], flags.outs[index], ForActor("--joint-map", flags.joint_maps, index, count)};
    if (const auto seconds = ForActor("--time-offset", flags.time_offsets_s, index, count)) {
      actor.offset = TimeOffset{VideoTime(FromSeconds(*seconds))};
    }
    if (const auto color = ForActor("--key-color", flags.key_colors, index, count)) {
      actor.key_color = ParseColor("--key-color", *color);
    }
    options.actors.push_back(std::move(actor));
  }
  return options;
}

}  // namespace driftless
