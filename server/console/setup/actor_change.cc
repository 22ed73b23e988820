#include "server/console/setup/actor_change.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/line_reader.h"

namespace driftless::console {
namespace {

void RefuseConfusion(const ActorStatus& actor, const ServerStatus& status, const std::string& name) {
  for (const ActorStatus& other : status.actors) {
    if (other.id == actor.id || other.is_silent) continue;
    if (other.name == name) throw InputError(fmt::format("Another actor is called {}; give each a name.", Quote(name)));
    if (name != actor.name && other.origin.suit == actor.origin.suit && other.given_name == actor.given_name) {
      throw InputError(fmt::format("The stream does not tell {} from {}; name them in the suit's software.",
                                   Quote(actor.name), Quote(other.name)));
    }
  }
}

void NameInSuit(const std::string& given_name, const std::string& name, Json& suit) {
  if (given_name.empty()) {
    suit["name"] = name;
    return;
  }
  Json& names = suit["rename"];
  names[given_name] = name;
  if (name == given_name) names.erase(given_name);
  if (names.empty()) suit.erase("rename");
}

// Suits that send the same name are numbered as they arrive, which may be the other way round next time.
void PinNamesakes(const ActorStatus& actor, const ServerStatus& status, Json& suits) {
  const auto is_namesake = [&](const ActorStatus& other) { return other.given_name == actor.given_name; };
  for (const ActorStatus& other : status.actors) {
    const auto shares_stream = [&](const ActorStatus& third) {
      return third.id != other.id && third.origin.suit == other.origin.suit && is_namesake(third);
    };
    if (!actor.given_name.empty() && is_namesake(other) && other.name != other.given_name &&
        !suits[other.origin.suit].contains("name") && std::ranges::none_of(status.actors, shares_stream)) {
      NameInSuit(other.given_name, other.name, suits[other.origin.suit]);
    }
  }
}

// The [[actor]] of this name, which takes the old one's place unless that has a profile, and so is somebody else.
Json& TableFor(const std::string& name, const std::string& old_name, Json& actors) {
  const auto find = [&](const std::string& wanted) {
    return std::ranges::find_if(actors, [&](const Json& table) { return table["name"] == wanted; });
  };
  if (find(name) != actors.end()) return *find(name);
  const auto old = find(old_name);
  Json table = old == actors.end() ? Json::object() : *old;
  table["name"] = name;
  if (old != actors.end() && table.erase("profile") == 0) return *old = table;
  return actors.emplace_back(table);
}

}  // namespace

void ChangeActor(const ActorStatus& actor, const ServerStatus& status, const Json& change, Json& document) {
  const std::string name(Trim(TextAt(change, "name", kLongestName).value_or(actor.name)));
  const std::optional<double> height_m = NumberAt(change, "height");
  if (name.empty()) throw InputError("The name is empty; give the actor one.");
  if (document["suit"].size() != status.suits.size())
    throw InputError("The configuration's suits have been edited; restart the server.");
  RefuseConfusion(actor, status, name);
  PinNamesakes(actor, status, document["suit"]);

  // A name that the server made up, as "Actor 2", would not last.
  const bool is_made_up = actor.given_name.empty() && !document["suit"][actor.origin.suit].contains("name") &&
                          std::ranges::count(status.actors, actor.origin.suit,
                                             [](const ActorStatus& other) { return other.origin.suit; }) == 1;
  if (name != actor.name || is_made_up) NameInSuit(actor.given_name, name, document["suit"][actor.origin.suit]);
  Json& table = TableFor(name, actor.name, document["actor"]);
  if (change.contains("height")) table["height"] = OrNull(height_m);
  for (Json& output : document["output"]) {
    if (output.value("actor", "") == actor.name) output["actor"] = name;
  }
}

}  // namespace driftless::console
