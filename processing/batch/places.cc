#include "processing/batch/places.h"

#include <fmt/core.h>

#include <algorithm>

namespace driftless {
namespace {

constexpr double kClearLead = 0.02;  // In likeness.
constexpr Duration kSameStart = std::chrono::milliseconds(200);
// Takes that are cut from one recording may share their ends.
constexpr Duration kHarmlessOverlap = std::chrono::seconds(2);

double StartS(const Place& place) { return ToSeconds(place.start.time_since_epoch()); }

bool Overlap(const Place& a, const Place& b) {
  return std::min(a.end, b.end) - std::max(a.start, b.start) >
         std::min({kHarmlessOverlap, (a.end - a.start) / 2, (b.end - b.start) / 2});
}

const TakePlaces* BetterClaimant(const TakePlaces& take, const Place& place, std::span<const TakePlaces> takes) {
  const auto better = std::ranges::find_if(takes, [&](const TakePlaces& other) {
    return &other != &take && !other.places.empty() && Overlap(other.places.front(), place) &&
           other.places.front().likeness > place.likeness + kClearLead;
  });
  return better == takes.end() ? nullptr : &*better;
}

PlaceChoice ChooseFor(const TakePlaces& take, std::span<const TakePlaces> takes) {
  if (take.places.empty()) return {};
  std::vector<Place> open = take.places;
  std::erase_if(open, [&](const Place& place) { return BetterClaimant(take, place, takes) != nullptr; });
  if (open.empty()) {
    const Place& best = take.places.front();
    if (best.is_doubtful) {
      return {.doubts = {fmt::format("it resembles the stretch at {:.3f} s, which {} fits better", StartS(best),
                                     BetterClaimant(take, best, takes)->name)}};
    }
    open = take.places;  // It fits well, so it may be a second export, or a second actor.
  }
  PlaceChoice choice{open.front()};
  for (const Place& other : open) {
    if (std::chrono::abs(other.start - choice.place->start) > kSameStart &&
        choice.place->likeness - other.likeness < kClearLead) {
      choice.doubts.push_back(fmt::format("it fits about as well at {:.3f} s", StartS(other)));
    }
  }
  return choice;
}

}  // namespace

std::vector<PlaceChoice> ChoosePlaces(std::span<const TakePlaces> takes) {
  std::vector<PlaceChoice> choices;
  for (const TakePlaces& take : takes) choices.push_back(ChooseFor(take, takes));
  for (PlaceChoice& choice : choices) {
    for (std::size_t index = 0; choice.place && index < choices.size(); ++index) {
      const std::optional<Place>& other = choices[index].place;
      if (&choices[index] == &choice || !other || !Overlap(*choice.place, *other)) continue;
      choice.doubts.push_back(fmt::format("{} claims this stretch too, with a likeness of {:.0f} % against {:.0f} %",
                                          takes[index].name, 100 * other->likeness, 100 * choice.place->likeness));
    }
  }
  return choices;
}

}  // namespace driftless
