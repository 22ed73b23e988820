#include "server/cli/process_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "server/cli/distinct_files.h"
#include "server/hex_color.h"
#include "server/takes/take_reader.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

struct ActorPlace {
  std::size_t index, count;
  std::string_view counted;
};

template <typename Value>
std::optional<Value> ForActor(std::string_view flag, const std::vector<Value>& values, const ActorPlace& actor) {
  if (values.empty()) return std::nullopt;
  if (values.size() != 1 && values.size() != actor.count) {
    throw UsageError(fmt::format("{} is given {} times for {} {}; give it once for all, or once for each.", flag,
                                 values.size(), actor.count, actor.counted));
  }
  return values[actor.index % values.size()];
}

std::optional<fs::path> OutputForActor(std::string_view flag, const std::vector<fs::path>& paths,
                                       const ActorPlace& actor) {
  if (!paths.empty() && paths.size() != actor.count) {
    throw UsageError(fmt::format("There are {0} {1} and {2} {3}; give one {3} for each{4}.", actor.count, actor.counted,
                                 paths.size(), flag, actor.counted == "--suit" ? " --suit" : ", or a folder"));
  }
  return ForActor(flag, paths, actor);
}

Cues CuesWithout(const std::vector<std::string>& names) {
  static const std::map<std::string, bool Cues::*> known = {
      {"shape", &Cues::shape},         {"lengths", &Cues::lengths},     {"mounting", &Cues::mounting},
      {"clock", &Cues::clock},         {"floor", &Cues::floor},         {"contacts", &Cues::contacts},
      {"free-fall", &Cues::free_fall}, {"suit-root", &Cues::suit_root}, {"occlusion", &Cues::occlusion}};
  Cues cues;
  for (const std::string& name : names) {
    if (!known.contains(name)) {
      throw UsageError(
          fmt::format("--without '{}' is unknown; give {}.", name, fmt::join(std::views::keys(known), ", ")));
    }
    cues.*known.at(name) = false;
  }
  return cues;
}

void CheckFileNames(const ProcessFlags& flags) {
  std::vector<fs::path> taken = {flags.shared.video, flags.shared.camera};
  taken.insert(taken.end(), flags.takes.begin(), flags.takes.end());
  taken.insert(taken.end(), flags.suits.begin(), flags.suits.end());
  taken.insert(taken.end(), flags.joint_maps.begin(), flags.joint_maps.end());
  if (flags.shared.background) taken.push_back(*flags.shared.background);

  // A profile may be saved over itself, as it is read first.
  std::ranges::copy_if(flags.profiles, std::back_inserter(taken), [&](const fs::path& profile) {
    std::error_code error;
    return std::ranges::none_of(flags.saved_profiles,
                                [&](const fs::path& saved) { return fs::equivalent(saved, profile, error); });
  });

  std::vector<fs::path> outputs = flags.outs;
  outputs.insert(outputs.end(), flags.statuses.begin(), flags.statuses.end());
  outputs.insert(outputs.end(), flags.saved_profiles.begin(), flags.saved_profiles.end());
  if (flags.shared.report) outputs.push_back(*flags.shared.report);
  if (flags.shared.overlay) outputs.push_back(*flags.shared.overlay);
  RefuseOverwriting(std::move(taken), outputs);
  for (const fs::path& output : outputs) {
    if (IsTake(output))
      throw UsageError(
          fmt::format("{} names a take, which is never overwritten; give the result another name.", output.string()));
  }
}

}  // namespace

Rgb ParseColor(std::string_view flag, const std::string& text) {
  if (const std::optional<Rgb> color = ParseHexColor(text)) return *color;
  throw UsageError(fmt::format("{} '{}' is not a colour; write it as '#rrggbb', with the quotes.", flag, text));
}

ProcessOptions ToOptions(const ProcessFlags& flags) {
  const std::size_t count = flags.suits.size();
  if (count > kMaxActors) throw UsageError(fmt::format("There are {} --suit; give at most {}.", count, kMaxActors));
  if (flags.shared.causal && flags.time_offsets_s.empty()) {
    throw UsageError(
        "--causal cannot look ahead for the time offset; give --time-offset, which a run without --causal prints.");
  }
  ProcessOptions options = SharedOptions(flags);
  for (std::size_t index = 0; index < count; ++index) {
    options.actors.push_back(ActorTraits(flags, index, count, "--suit"));
    options.actors.back().suit = flags.suits[index];
  }
  NameOutputs(flags, "--suit", options);
  return options;
}

ProcessOptions SharedOptions(const ProcessFlags& flags) {
  ProcessOptions options = flags.shared;
  options.cues = CuesWithout(flags.without);
  return options;
}

ActorOptions ActorTraits(const ProcessFlags& flags, std::size_t index, std::size_t count, std::string_view counted) {
  const ActorPlace place{index, count, counted};
  ActorOptions actor{.joint_map = ForActor("--joint-map", flags.joint_maps, place)};
  if (const auto seconds = ForActor("--time-offset", flags.time_offsets_s, place)) {
    actor.offset = TimeOffset{VideoTime(FromSeconds(*seconds))};
  }
  if (const auto color = ForActor("--key-color", flags.key_colors, place)) {
    actor.key_color = ParseColor("--key-color", *color);
  }
  actor.height_m = ForActor("--height", flags.heights_m, place);
  actor.profile = ForActor("--profile", flags.profiles, place);
  return actor;
}

void NameOutputs(const ProcessFlags& flags, std::string_view counted, ProcessOptions& options) {
  if (flags.extension) {
    throw UsageError(
        "--format is for a folder of results; leave it out, as the extension of --out chooses the format.");
  }
  CheckFileNames(flags);
  for (std::size_t index = 0; index < options.actors.size(); ++index) {
    const ActorPlace place{index, options.actors.size(), counted};
    ActorOptions& actor = options.actors[index];
    actor.out = *OutputForActor("--out", flags.outs, place);
    actor.saved_profile = OutputForActor("--save-profile", flags.saved_profiles, place);
    actor.status = OutputForActor("--status", flags.statuses, place);
  }
}

}  // namespace driftless
