#include "server/live/traits.h"

#include "base/files.h"
#include "formats/profiles/profile_file.h"

namespace driftless {
namespace {

Traits ReadTraits(const ActorConfig& actor, const ActorConfig& suit) {
  // Both describe a body, so they come from one table.
  const ActorConfig& body = actor.height_m || actor.profile ? actor : suit;
  return {body.height_m,
          body.profile ? std::optional(ReadProfile(*body.profile, body.height_m, "height")) : std::nullopt,
          actor.key_color ? actor.key_color : suit.key_color, body.profile ? TextForTake(*body.profile) : ""};
}

}  // namespace

std::string TextForTake(const std::filesystem::path& path) {
  constexpr std::size_t kLargestText = 1 << 20;
  std::string text = ReadSmallFile(path, kLargestText).value_or("");
  text.shrink_to_fit();
  return text;
}

TraitBook::TraitBook(const ServerConfig& config) {
  for (const SuitConfig& suit : config.suits) {
    std::map<std::string, Traits>& by_name = traits_.emplace_back();
    by_name[""] = ReadTraits({}, suit.actor);
    for (const ActorConfig& actor : config.actors) by_name[actor.name] = ReadTraits(actor, suit.actor);
  }
}

const Traits& TraitBook::Find(std::size_t suit, const std::string& name) const {
  return traits_[suit].at(traits_[suit].contains(name) ? name : "");
}

}  // namespace driftless
