#include "server/replay/replay.h"

#include <fmt/core.h>

#include <set>

#include "drivers/suits/checks.h"
#include "motion/error.h"
#include "server/replay/bvh_source.h"

namespace driftless {
namespace {

template <typename Value>
std::optional<Value> ValueForFile(std::string_view flag, const std::vector<Value>& values, std::size_t file,
                                  std::size_t files) {
  if (values.empty()) return std::nullopt;
  if (values.size() != 1 && values.size() != files) {
    throw UsageError(fmt::format("{} is given {} times; give it once, or once for each file.", flag, values.size()));
  }
  return values[file % values.size()];
}

}  // namespace

PlaybackSummary Replay(const ReplayOptions& options, const std::stop_token& stop) {
  const Protocol& protocol = *options.playback.link.protocol;
  const std::size_t count = options.files.size();
  const std::size_t most = protocol.has_one_actor ? 1 : kMostSenderActors;
  if (count > most) {
    throw UsageError(
        fmt::format("{} files are named, but a stream of {} has room for {}; replay the rest to another port.", count,
                    protocol.name, most));
  }
  std::vector<std::unique_ptr<PoseSource>> sources;
  std::set<std::string> names;
  for (std::size_t index = 0; index < count; ++index) {
    const std::filesystem::path& file = options.files[index];
    const std::string wanted = CheckedName(ValueForFile("--name", options.names, index, count).value_or(file.stem()));
    std::string name = wanted;
    for (int number = 2; !names.insert(name).second; ++number) name = fmt::format("{}-{}", wanted, number);
    sources.push_back(std::make_unique<BvhSource>(
        BvhSourceOptions{.file = file,
                         .joint_map = ValueForFile("--joint-map", options.joint_maps, index, count),
                         .id = static_cast<int>(index),
                         .name = name,
                         .rate_hz = options.rate_hz,
                         .loops = options.loops}));
  }
  return Play(sources, options.playback, stop);
}

}  // namespace driftless
